"""Sentences on the experiments. Each is worded from the numbers, and never compares the errors of
two datasets, whose units may differ."""

import numpy as np

from gp_report_data.generate import NOISE_SD

from ...display.numerals import decimals, listed, number, percent
from ...display.outputs import Text
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from .datasets import Dataset, Result
from .experiment import Experiment

DECISIVE = 3  # nats: twenty times as probable
SAME_PEAK = 0.1  # nats


def contest(experiment: Experiment, first: str, second: str) -> str:
    """A clause on which of two models predicts better."""
    scores = experiment.scores
    if (winner := scores.better(first, second)) is None:
        return f"the test cases cannot tell the {first} from the {second}"
    loser = second if winner == first else first
    return (
        f"the {winner}'s test error is {percent(scores.saving(winner, loser))} below the {loser}'s"
    )


def _stand_ins(datasets: list[Dataset]) -> str:
    ours = [data.name for data in datasets if data.truth]
    names = "Both datasets are stand-ins" if len(ours) > 1 else f"{''.join(ours)} is a stand-in"
    return f"{names} of our own making, as the course's files are not available." * bool(ours)


def _outcome(experiment: Experiment) -> str:
    name, errors = experiment.data.name, contest(experiment, ADDITIVE, NON_ADDITIVE)
    if experiment.winner:
        adds_up = "behaves as if it adds up" if experiment.winner == ADDITIVE else "does not add up"
        agree = "and the training data agree"
        if experiment.winner != experiment.favourite:
            agree = "though the training data disagree"
        return f"{name} {adds_up}: {errors}, {agree}."
    if abs(experiment.lead) < DECISIVE:
        return f"{name} leaves it open: neither its training nor its test cases separate the two."
    adds_up = "behaves as if it adds up" if experiment.favourite == ADDITIVE else "may not add up"
    return (
        f"{name} {adds_up}: the {experiment.favourite} gives its training data a log probability "
        f"{decimals(abs(experiment.lead), 0)} higher, though the test cases show no clear winner."
    )


def answer(experiments: list[Experiment]) -> Text:
    """The whole result, in about a hundred words."""
    gap = max(abs(e.scores.saving(SPLINE, ADDITIVE)) for e in experiments)
    parts = [
        "We fit two Gaussian processes (GPs). The additive one is a sum of curves, one for each "
        "input. The non-additive one can be any smooth surface.",
        *map(_outcome, experiments),
        f"An additive spline's error is within {np.ceil(100 * gap):.0f}% of the additive GP's.",
        _stand_ins([e.data for e in experiments]),
    ]
    return Text(" ".join(parts).strip())


def extent(data: Dataset) -> Text:
    noise = f" It is a stand-in, with Gaussian noise of standard deviation {NOISE_SD}." * bool(
        data.truth
    )
    return Text(
        f"{data.name} has {len(data.y_train):,} training cases and {len(data.y_test):,} "
        f"test cases. Its inputs are {listed(data.inputs)}, and its response is {data.response}."
        f"{noise}{_standardising(data)}"
    )


def _standardising(data: Dataset) -> str:
    parts = {"the inputs": data.scaling.changes_x, "the response": data.scaling.changes_y}
    changed = [part for part, changes in parts.items() if changes]
    if not changed:
        return ""
    return (
        " The assignment's fixed numbers do not suit these units. So we standardise "
        f"{listed(changed)} for the fit. Every result is given in the original units."
    )


def several_starts(experiment: Experiment, one_start: dict[str, Result]) -> Text:
    gains = {name: fit.log_prob - one_start[name].log_prob for name, fit in experiment.fits.items()}
    higher = [
        f"{decimals(gain)} nats higher for the {name}"
        for name, gain in gains.items()
        if gain > SAME_PEAK
    ]
    return Text(
        f"Another start finds a better peak: {listed(higher)}."
        if higher
        else "No other start found a higher peak."
    )


def which_wins(experiment: Experiment) -> Text:
    lead = (
        f"The training data favour the {experiment.favourite} by "
        f"{decimals(abs(experiment.lead))} nats"
    )
    agrees = "and" if experiment.winner == experiment.favourite else "but"
    return Text(f"{lead}, {agrees} {contest(experiment, ADDITIVE, NON_ADDITIVE)}.")


def length_scales(experiment: Experiment) -> Text:
    if experiment.winner == NON_ADDITIVE:
        return Text(
            "These inputs interact. So each curve is only an average, and the effect at one "
            "value of the other input can look quite different."
        )
    relative = experiment.fits[ADDITIVE].hypers[2:] / np.ptp(experiment.data.x_train, axis=0)
    if relative.max() < 1.2 * relative.min():
        return Text("Measured against each input's range, the two length scales are alike.")
    quick, slow = (experiment.data.inputs[j] for j in relative.argsort())
    return Text(
        f"Measured against each input's range, the length scale of {slow} is "
        f"{number(relative.max() / relative.min(), 2)} times that of {quick}."
    )


def smoothers(experiments: list[Experiment]) -> Text:
    def steps(e: Experiment) -> str:
        if e.winner is None and e.scores.better(SPLINE, ADDITIVE) is None:
            return "neither step makes a clear difference"
        return f"{contest(e, SPLINE, ADDITIVE)}, and {contest(e, ADDITIVE, NON_ADDITIVE)}"

    return Text(" ".join(f"On {e.data.name}, {steps(e)}." for e in experiments))


def swelling(experiments: list[Experiment]) -> Text:
    sentences = []
    for experiment in experiments:
        ratio = experiment.fits[ADDITIVE].hypers[0] / experiment.fits[NON_ADDITIVE].hypers[0]
        size = f"{number(ratio, 2)} times" if abs(np.log(ratio)) > 0.1 else "about the same as"
        sentences.append(
            f"On {experiment.data.name}, the additive GP's σ is {size} the other GP's."
        )
        if ratio > 1.2 and experiment.data.truth:
            expected = number(np.sqrt(experiment.data.interaction_variance + NOISE_SD**2), 2)
            sentences.append(
                f"That σ is {number(experiment.fits[ADDITIVE].hypers[0])}, and from the true "
                f"interaction and noise we would expect it to be {expected}."
            )
    return Text(" ".join(sentences))
