"""The experiments' results as tables: rounded to read, and unrounded as a file."""

import pandas as pd

from ...display.numerals import decimals, number
from ...display.outputs import Files, Table
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH
from .datasets import Dataset, Result
from .experiment import Experiment


def headline(experiments: list[Experiment]) -> Table:
    cells = {}
    for e in experiments:
        cells[e.data.name, "log p"] = {name: decimals(fit.log_prob) for name, fit in e.fits.items()}
        cells[e.data.name, "test MSE"] = {name: number(mse) for name, mse in e.table.mse.items()}
    order = list(dict.fromkeys(name for column in cells.values() for name in column))
    return Table(
        pd.DataFrame(cells).reindex(order),
        "Log probability of the training data (log p: higher is better), and mean squared error "
        "on the test cases (MSE: lower is better).",
    )


def one_start(data: Dataset, found: dict[str, Result]) -> Table:
    cells = {
        name: dict(zip(_labels(data), map(number, hypers), strict=True))
        | {"log p": decimals(log_prob), "test MSE": number(mse)}
        for name, (hypers, log_prob, mse) in found.items()
    }
    return Table(pd.DataFrame(cells), f"{data.name}: the peaks that are reached from all ones.")


def _labels(data: Dataset) -> list[str]:
    return ["σ", "η", *(f"ρ {name}" for name in data.inputs)]


def results(experiment: Experiment) -> Table:
    """A column for each model, which a phone has room for."""
    scores, cells = experiment.scores, {}
    for name, fit in experiment.fits.items():
        values = zip(_labels(experiment.data), fit.hypers, fit.on_floor, strict=True)
        cells[name] = {
            label: number(value) + " †" * bool(floored) for label, value, floored in values
        }
        cells[name]["log p"] = decimals(fit.log_prob)
    for name in scores.residuals:
        cells.setdefault(name, {})["test MSE"] = number(scores.mse(name).mean)
        cells[name]["its standard error"] = number(scores.mse(name).se, 2)
    caption = f"{experiment.data.name}, from the best of several starts."
    if floor := experiment.noise_floor:
        caption += f" The {TRUTH} has a test MSE of {number(floor.mean)}: that much is noise."
    if any(fit.on_floor.any() for fit in experiment.fits.values()):
        caption += " † The least value that the search allows."
    return Table(pd.DataFrame(cells), caption)


def differences(experiments: list[Experiment]) -> Table:
    cells = {
        f"{a} − {b}": {e.data.name: str(e.scores.difference(a, b)) for e in experiments}
        for a, b in [(SPLINE, ADDITIVE), (ADDITIVE, NON_ADDITIVE)]
    }
    return Table(
        pd.DataFrame(cells).T,
        "Differences in test MSE on the same cases, ± their standard errors. A positive one "
        "favours the second model. It counts as clear if it is over two standard errors.",
    )


def noise_levels(experiments: list[Experiment]) -> Table:
    cells = {
        f"{e.data.name}, {name}": {
            "σ": number(fit.hypers[0]),
            "σ²": number(fit.hypers[0] ** 2),
            "test MSE": number(e.scores.mse(name).mean),
        }
        for e in experiments
        for name, fit in e.fits.items()
    }
    return Table(pd.DataFrame(cells).T, "Each fit's noise level, beside its error on new cases.")


def files(experiments: list[Experiment], ethanol: pd.DataFrame) -> Files:
    tables = {e.data.name: e.table for e in experiments} | {"ethanol": ethanol}
    return Files(results=pd.concat(tables, names=["data"]).reset_index())
