"""The discussion's sentences, across datasets. These too are worded from the numbers."""

import numpy as np
import pandas as pd

from gp_report_data.generate import NOISE_SD

from ..analysis.comparison import Comparison
from ..analysis.interaction import LEVEL, interaction_p_value
from ..display.contests import contest, foretold, more_probable, sentence
from ..display.outputs import Text
from ..display.plane import Plane
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from ..numerals import decimals, listed, number, p_value
from .dataset_text import provenance
from .datasets import Dataset
from .experiment import INPUTS, Experiment
from .simulation import CASES, SHAPES
from .simulation import NOISE_SD as SIMULATED_NOISE_SD


def _structure(experiment: Experiment) -> tuple[str, str]:
    scores, name = experiment.scores, experiment.data.name
    lead = {
        ADDITIVE: f"{name} behaves as if its inputs add up.",
        NON_ADDITIVE: f"{name}'s inputs interact.",
        None: f"{name} does not settle whether its inputs interact.",
    }[scores.better(ADDITIVE, NON_ADDITIVE)]
    return lead, sentence(f"on the test cases, {contest(scores, ADDITIVE, NON_ADDITIVE)}")


def answers(experiments: list[Experiment], ethanol: Comparison) -> Text:
    splines = [f"On {e.data.name} {contest(e.scores, SPLINE, ADDITIVE)}." for e in experiments]
    largest = {
        pair: max(abs(e.scores.difference(*pair).mean) for e in experiments)
        for pair in [(SPLINE, ADDITIVE), (ADDITIVE, NON_ADDITIVE)]
    }
    matters = "less" if largest[SPLINE, ADDITIVE] < largest[ADDITIVE, NON_ADDITIVE] else "more"
    misled = [
        e.data.name
        for e in experiments
        if e.scores.better(ADDITIVE, NON_ADDITIVE) not in (None, more_probable(e.fits)[0])
    ]
    records = [f"On {e.data.name} {foretold(e.fits, e.scores)}." for e in experiments]
    if unlucky := [e.data.name for e in experiments if _unlucky(e)]:
        records.append(f"Fresh draws show that {listed(unlucky)} has unlucky training cases.")
    guide = f"misled us on {listed(misled)}" if misled else "was never contradicted by test error"
    return Text(
        *provenance([e.data for e in experiments]).paragraphs,
        *map(_structure, experiments),
        (f"The choice of smoother matters {matters} than additivity.", " ".join(splines)),
        (f"Training probability {guide}.", " ".join(records)),
        ("Real engine measurements:", ethanol.verdict),
    )


def properties(experiments: list[Experiment]) -> Text:
    return Text(*map(_properties, experiments))


def _properties(experiment: Experiment) -> tuple[str, str]:
    lead, evidence = _structure(experiment)
    name = experiment.scores.better(ADDITIVE, NON_ADDITIVE) or ADDITIVE
    sigma, _, *rhos = experiment.fits[name].hypers
    relative = np.array(rhos) / np.ptp(experiment.data.x_train, axis=0)
    pace = (
        f"bends about {number(relative.max() / relative.min(), 2)} times as quickly along "
        f"{INPUTS[relative.argmin()]} as along {INPUTS[relative.argmax()]}"
        if relative.max() > 1.5 * relative.min()
        else "bends at a similar rate along both inputs"
    )
    shape = f"Going by the {name}'s length scales, the surface {pace}."
    return lead, f"{evidence} {shape} The noise's standard deviation is about {number(sigma, 2)}."


def _interaction_variance(data: Dataset) -> float:
    """The variance over the grid of what is left of the true function after its two averages."""
    assert data.truth
    truth = Plane(data.grid, (0, 1), INPUTS).image(data.truth(data.grid))
    return float((truth - truth.mean(0) - truth.mean(1)[:, None]).var())


def swelling(experiments: list[Experiment]) -> Text:
    paragraphs = []
    for experiment in experiments:
        data = experiment.data
        additive, rival = (experiment.fits[name].hypers[0] for name in (ADDITIVE, NON_ADDITIVE))
        text = f"On {data.name} the additive σ is {number(additive / rival, 2)} times the other."
        if additive < 1.2 * rival:
            text += " That is no marked swelling."
        elif data.truth:
            missed = _interaction_variance(data)
            text += (
                f" The true function's non-additive part has variance {number(missed, 2)}. With "
                f"the noise's {number(NOISE_SD**2, 2)}, that predicts an additive σ of "
                f"{number(np.sqrt(missed + NOISE_SD**2), 2)}; the fit has {number(additive, 2)}."
            )
        paragraphs.append(text)
    return Text(*paragraphs)


def foresight(experiments: list[Experiment]) -> Text:
    return Text(*map(_foresight, experiments))


def _unlucky(experiment: Experiment) -> bool:
    """Whether these training cases favour a model that no fresh draw favours."""
    favoured = more_probable(experiment.fits)[0] == NON_ADDITIVE
    return experiment.redraws is not None and ((experiment.redraws.lead > 0) != favoured).all()


def _foresight(experiment: Experiment) -> tuple[str, str]:
    text, redraws = sentence(foretold(experiment.fits, experiment.scores)), experiment.redraws
    if redraws is not None:
        usual, sign = (NON_ADDITIVE, 1) if redraws.lead.median() > 0 else (ADDITIVE, -1)
        leads, gains = sign * redraws.lead, sign * redraws.gain
        text += (
            f" To see what is luck, we drew {len(leads)} fresh training sets from the true "
            f"function. The {usual} was the more probable on {(leads > 0).sum()}, by a median of "
            f"{decimals(leads.median(), 0)} nats, and predicted better on {(gains > 0).sum()}."
        )
        if _unlucky(experiment):
            text += (
                f" So ours is an unlucky draw, kinder to the wrong model than all {len(leads)}."
                " We keep it, because the seed was fixed before any result was seen."
            )
    return f"{experiment.data.name}.", text


def detection(study: pd.DataFrame) -> Text:
    counts = study.assign(won=study.lead > 0).groupby("amplitude")[["won", "flagged"]].sum()
    tables = len(study) // len(counts)

    def onset(column: str) -> str:
        most = counts.index[counts[column] > tables / 2]
        return (
            f"once the amplitude reaches {most[0]:g}"
            if len(most)
            else "at none of these amplitudes"
        )

    return Text(
        f"Each amplitude has {tables} tables of {CASES} cases, with noise of standard deviation "
        f"{SIMULATED_NOISE_SD} and interactions of {len(SHAPES)} shapes. The non-additive GP wins "
        f"most tables {onset('won')}; the score test flags most {onset('flagged')}. At amplitude "
        f"{counts.index[0]:g} the first wins {counts.won.iloc[0]} and the second flags "
        f"{counts.flagged.iloc[0]}, where its level allows {LEVEL * tables:g} on average. "
        "With so few tables, these rates are rough."
    )


def score_tests(experiments: list[Experiment]) -> Text:
    sentences = []
    for experiment in experiments:
        data, p = experiment.data, interaction_p_value(experiment.fits[ADDITIVE])
        sentences.append(f"On {data.name}'s training cases the score test gives {p_value(p)}.")
        if p < LEVEL and data.truth and _interaction_variance(data) < 1e-12:
            sentences.append("That is a false alarm, for its true function is additive.")
    return Text(" ".join(sentences))
