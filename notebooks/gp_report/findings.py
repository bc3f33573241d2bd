"""Every sentence that states a result. Each is worded from the numbers, so none can go stale."""

import numpy as np
import pandas as pd

from gp_report_data.generate import NOISE_SD

from .assignment import INPUTS, Experiment
from .comparison import Comparison
from .datasets import Dataset
from .fits import ADDITIVE, NON_ADDITIVE, SPLINE, Fit
from .interaction import LEVEL, interaction_p_value
from .outputs import Text
from .plane import Plane
from .scores import Scores
from .simulation import CASES, SHAPES
from .simulation import NOISE_SD as SIMULATED_NOISE_SD
from .wording import decimals, listed, number, p_value

DECISIVE = 3  # nats; a smaller gap in log probability is called close


def _contest(scores: Scores, first: str, second: str) -> str:
    """A clause on which of two models predicts better."""
    winner = scores.better(first, second)
    if winner is None:
        gap = scores.difference(first, second)
        return f"the {first} and the {second} cannot be told apart (their MSEs differ by {gap})"
    loser = second if winner == first else first
    share = 1 - scores.mse(winner).mean / scores.mse(loser).mean
    return (
        f"the {winner}'s MSE is {share:.0%} below the {loser}'s "
        f"(a paired difference of {scores.difference(loser, winner)})"
    )


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _more_probable(fits: dict[str, Fit]) -> tuple[str, float]:
    lead = fits[NON_ADDITIVE].log_prob - fits[ADDITIVE].log_prob
    return NON_ADDITIVE if lead > 0 else ADDITIVE, abs(lead)


def _foretold(fits: dict[str, Fit], scores: Scores) -> str:
    favourite, lead = _more_probable(fits)
    winner = scores.better(ADDITIVE, NON_ADDITIVE)
    outcome = {
        None: "and held-out error does not separate the two",
        favourite: "and it does predict better",
    }.get(winner, f"yet the {winner} predicts better")
    only = "only " if lead < DECISIVE else ""
    return f"The training data favour the {favourite} by {only}{decimals(lead)} nats, {outcome}."


def provenance(datasets: list[Dataset]) -> Text:
    if not (ours := [data.name for data in datasets if data.truth]):
        return Text()
    are = "are stand-ins" if len(ours) > 1 else "is a stand-in"
    return Text(
        (
            f"{listed(ours)} {are}.",
            "The course's files are not available, so a seeded generator supplies the cases. "
            "Structure found in them was planted there, and says nothing of the course's data.",
        )
    )


def extent(data: Dataset) -> Text:
    noise = f" Its noise is Gaussian, with standard deviation {NOISE_SD}." * bool(data.truth)
    return Text(
        *provenance([data]).paragraphs,
        f"{data.name} has {len(data.y_train):,} training cases and {len(data.y_test):,} test "
        f"cases. The response has standard deviation {number(data.y_train.std())}.{noise}",
    )


def one_start(found: dict[str, tuple[float, float]]) -> Text:
    """`found` holds each model's log probability and test MSE."""
    clauses = (
        f"the {name} reaches log probability {decimals(log_prob)} with test MSE {number(mse)}"
        for name, (log_prob, mse) in found.items()
    )
    return Text(f"From that one start, {listed(clauses)}.")


def fits(experiment: Experiment, one_start: dict[str, tuple[float, float]]) -> Text:
    gains = {name: fit.log_prob - one_start[name][0] for name, fit in experiment.fits.items()}
    higher = [f"{decimals(gain)} nats for the {name}" for name, gain in gains.items() if gain > 0.1]
    starts = (
        f"Several starts raised the log probability by {listed(higher)}."
        if higher
        else "Several starts found no higher peak than the one start did."
    )
    scores, floor = experiment.scores, experiment.noise_floor
    best = min(scores.residuals, key=lambda name: scores.mse(name).mean)
    lowest = f"The lowest test error is the {best}'s"
    if floor:
        excess = scores.mse(best).mean / floor.mean - 1
        lowest += f", {abs(excess):.0%} {'above' if excess > 0 else 'below'} the noise floor"
    return Text(f"{starts} {lowest}. {_foretold(experiment.fits, scores)}")


def components(experiment: Experiment) -> Text:
    rhos = experiment.fits[ADDITIVE].hypers[2:]
    scales = listed(f"{number(rho, 2)} for {name}" for rho, name in zip(rhos, INPUTS, strict=True))
    caution = (
        " The inputs interact, so these curves are averages, and describe no one slice of the surface."
        if experiment.scores.better(ADDITIVE, NON_ADDITIVE) == NON_ADDITIVE
        else ""
    )
    contest = _sentence(_contest(experiment.scores, SPLINE, ADDITIVE))
    return Text(f"The additive GP's length scales are {scales}. {contest}{caution}")


def _structure(experiment: Experiment) -> tuple[str, str]:
    scores, name = experiment.scores, experiment.data.name
    lead = {
        ADDITIVE: f"{name} behaves as if its inputs add up.",
        NON_ADDITIVE: f"{name}'s inputs interact.",
        None: f"{name} does not settle whether its inputs interact.",
    }[scores.better(ADDITIVE, NON_ADDITIVE)]
    return lead, _sentence(f"on the test cases, {_contest(scores, ADDITIVE, NON_ADDITIVE)}")


def answers(experiments: list[Experiment], ethanol: Comparison) -> Text:
    splines = [f"On {e.data.name} {_contest(e.scores, SPLINE, ADDITIVE)}." for e in experiments]
    largest = {
        pair: max(abs(e.scores.difference(*pair).mean) for e in experiments)
        for pair in [(SPLINE, ADDITIVE), (ADDITIVE, NON_ADDITIVE)]
    }
    matters = "less" if largest[SPLINE, ADDITIVE] < largest[ADDITIVE, NON_ADDITIVE] else "more"
    misled = [
        e.data.name
        for e in experiments
        if e.scores.better(ADDITIVE, NON_ADDITIVE) not in (None, _more_probable(e.fits)[0])
    ]
    unlucky = " On fresh draws of the training cases it rarely errs." * any(
        map(_unlucky, experiments)
    )
    guide = f"misled us on {listed(misled)}" if misled else "was never contradicted by test error"
    return Text(
        *provenance([e.data for e in experiments]).paragraphs,
        *map(_structure, experiments),
        (f"The choice of smoother matters {matters} than additivity.", " ".join(splines)),
        (
            f"Training probability {guide}.",
            " ".join(f"{e.data.name}: t{_foretold(e.fits, e.scores)[1:]}" for e in experiments)
            + unlucky,
        ),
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
        if additive < 1.2 * rival:
            paragraphs.append(
                f"On {data.name} the additive σ is {additive / rival:.2f} times the other: no marked swelling."
            )
            continue
        text = f"On {data.name} the additive σ is {number(additive / rival, 2)} times the other."
        if data.truth:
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
    favoured = _more_probable(experiment.fits)[0] == NON_ADDITIVE
    return experiment.redraws is not None and ((experiment.redraws.lead > 0) != favoured).all()


def _foresight(experiment: Experiment) -> tuple[str, str]:
    text, redraws = _foretold(experiment.fits, experiment.scores), experiment.redraws
    if redraws is not None:
        usual, sign = (NON_ADDITIVE, 1) if redraws.lead.median() > 0 else (ADDITIVE, -1)
        leads, gains = sign * redraws.lead, sign * redraws.gain
        text += (
            f" To see what is luck, we drew {len(leads)} fresh training sets from the true "
            f"function. The {usual} was the more probable on {(leads > 0).sum()}, by a median of "
            f"{decimals(leads.median(), 0)} nats, and had the lower test error on {(gains > 0).sum()}."
        )
        if _unlucky(experiment):
            text += (
                f" So ours is an unlucky draw, kinder to the wrong model than any of the {len(leads)}."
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
        f"{counts.flagged.iloc[0]}, where its level allows {LEVEL * tables:g} on average. So few tables give only a rough picture."
    )


def score_tests(experiments: list[Experiment]) -> Text:
    sentences = []
    for experiment in experiments:
        data, p = experiment.data, interaction_p_value(experiment.fits[ADDITIVE])
        sentences.append(f"On {data.name}'s training cases the score test gives {p_value(p)}.")
        if p < LEVEL and data.truth and _interaction_variance(data) < 1e-12:
            sentences.append("That is a false alarm, for its true function is additive.")
    return Text(" ".join(sentences))


def verdict(result: Comparison) -> Text:
    cases = result.cases
    return Text(
        (result.verdict, ""),
        f"The response is {cases.response}, and the input{'s are' if result.joint else ' is'} "
        f"{listed(cases.inputs)}, in {len(cases.y):,} rows. Predictions come from the "
        f"{result.chosen.name}, which the training rows support best.",
        " ".join(result.notes),
    )


def held_out(result: Comparison) -> Text:
    smoothness = _sentence(_contest(result.scores, SPLINE, ADDITIVE))
    if not result.joint:
        return Text(smoothness)
    rival = NON_ADDITIVE if result.chosen.name == ADDITIVE else result.chosen.name
    return Text(f"{_sentence(_contest(result.scores, ADDITIVE, rival))} {smoothness}")
