"""Results as tables to read: rounded, labelled and captioned."""

import pandas as pd

from ..display.model_cells import fitted_cells, floor_note, named
from ..display.outputs import Table
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH
from ..fitting.scores import Scores
from ..numerals import decimals, number
from .experiment import INPUTS, Experiment

CONTRASTS = {"smoothness": (SPLINE, ADDITIVE), "interaction": (ADDITIVE, NON_ADDITIVE)}


def results(experiment: Experiment) -> Table:
    data, scores = experiment.data, experiment.scores
    rows = {
        name: fitted_cells(fit, INPUTS, 3) | {"log probability": decimals(fit.log_prob)}
        for name, fit in experiment.fits.items()
    }
    rows = {
        name: rows.get(name, {}) | {"test MSE": str(scores.mse(name))} for name in scores.residuals
    }
    caption = (
        f"{data.name}: hyperparameters and log probability from {len(data.y_train):,} training "
        "cases, and mean squared error (MSE) ± its standard error on "
        f"{len(data.y_test):,} test cases."
    )
    if experiment.noise_floor:
        rows[TRUTH] = {"test MSE": str(experiment.noise_floor)}
        caption += " The true function's is the noise floor."
    cells = pd.DataFrame.from_dict(rows, orient="index").reindex(list(rows))
    return Table(cells, caption + floor_note(experiment.fits), named(experiment.table, data.name))


def differences(scores: Scores) -> Table:
    cells = {
        f"{a} − {b}": (str(scores.difference(a, b)), scores.better(a, b) or "unclear")
        for a, b in [*CONTRASTS.values(), (SPLINE, NON_ADDITIVE)]
    }
    return Table(
        pd.DataFrame.from_dict(cells, orient="index", columns=["difference in MSE", "better"]),
        "Paired differences ± their standard errors. A model is called better only by a margin of "
        "two standard errors.",
    )


def contrasts(experiments: list[Experiment]) -> Table:
    cells = {
        f"{kind}: {a} − {b}": {e.data.name: str(e.scores.difference(a, b)) for e in experiments}
        for kind, (a, b) in CONTRASTS.items()
    }
    return Table(
        pd.DataFrame(cells).T,
        "Paired differences in test MSE ± their standard errors. Positive favours the second.",
    )


def noise_levels(experiments: list[Experiment]) -> Table:
    cells = {}
    for experiment in experiments:
        for name, fit in experiment.fits.items():
            cells[f"{experiment.data.name}, {name}"] = {
                "σ": number(fit.hypers[0]),
                "σ²": number(fit.hypers[0] ** 2),
                "test MSE": str(experiment.scores.mse(name)),
            }
    return Table(pd.DataFrame(cells).T, "Each fit's noise level, beside its error on new cases.")
