"""Sentences on one dataset's results. Each is worded from the numbers, so none can go stale."""

from gp_report_data.generate import NOISE_SD

from ..display.contests import contest, foretold, sentence
from ..display.outputs import Text
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from ..numerals import decimals, listed, number, percent
from .datasets import Dataset
from .experiment import INPUTS, Experiment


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
        lowest += f", {percent(abs(excess))} {'above' if excess > 0 else 'below'} the noise floor"
    return Text(f"{starts} {lowest}. {sentence(foretold(experiment.fits, scores))}")


def components(experiment: Experiment) -> Text:
    rhos = experiment.fits[ADDITIVE].hypers[2:]
    scales = listed(f"{number(rho, 2)} for {name}" for rho, name in zip(rhos, INPUTS, strict=True))
    caution = (
        " The inputs interact, so these curves are averages and need not match any one slice."
        if experiment.scores.better(ADDITIVE, NON_ADDITIVE) == NON_ADDITIVE
        else ""
    )
    smoothness = sentence(contest(experiment.scores, SPLINE, ADDITIVE))
    return Text(f"The additive GP's length scales are {scales}. {smoothness}{caution}")
