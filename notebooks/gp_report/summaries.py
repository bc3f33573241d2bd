"""Results as tables to read: rounded, labelled and captioned."""

import pandas as pd

from .assignment import INPUTS, Experiment
from .comparison import FOLDS, Comparison
from .fits import ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH, Fit
from .outputs import Table
from .scores import Scores
from .wording import decimals, number

CONTRASTS = {"smoothness": (SPLINE, ADDITIVE), "interaction": (ADDITIVE, NON_ADDITIVE)}


def _fitted(fit: Fit, inputs: list[str], digits: int) -> dict[str, str]:
    cells = zip(fit.labels(inputs), fit.hypers, fit.on_floor, strict=True)
    return {label: number(value, digits) + " †" * bool(floored) for label, value, floored in cells}


def _floor_note(fits: dict[str, Fit]) -> str:
    note = " † On the search's floor. With σ or a ρ there, a high probability can mislead."
    return note if any(fit.on_floor.any() for fit in fits.values()) else ""


def results(experiment: Experiment) -> Table:
    data, scores = experiment.data, experiment.scores
    rows = {
        name: _fitted(fit, INPUTS, 3) | {"log probability": decimals(fit.log_prob)}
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
    return Table(cells, caption + _floor_note(experiment.fits), _named(experiment.table, data.name))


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


def comparison(result: Comparison, name: str | None = None) -> Table:
    """The errors of a comparison. `name` labels its rows in a results.csv that has others too."""
    scores, rows = result.scores, {}
    for model in scores.residuals:
        gap = "" if model == ADDITIVE else str(scores.difference(model, ADDITIVE))
        rows[model] = {"MSE": str(scores.mse(model)), "less additive GP's": gap}
    for model, fit in result.fits.items():
        whole = len(fit.y) == len(result.cases.y)
        rows[model]["log probability"] = decimals(fit.log_prob) if whole else "on fewer rows"
    method = (
        f"on {len(result.test[1]):,} test cases"
        if result.test
        else f"by {FOLDS}-fold cross-validation, with scaling and fitting inside each fold. Folds "
        "share training cases, so the standard errors are rough"
    )
    return Table(
        pd.DataFrame(rows).T,
        f"Mean squared error (MSE) in {result.cases.response}, and paired differences, ± standard "
        f"errors, {method}. Log probabilities are those of the training cases.",
        _named(result.table, name) if name else result.table,
    )


def hyperparameters(result: Comparison) -> Table:
    cells = {name: _fitted(fit, result.cases.inputs, 2) for name, fit in result.fits.items()}
    order = list(list(cells.values())[-1])  # the last model has every hyperparameter
    joint = " “Joint” marks the combined GP's non-additive part." * bool(result.joint)
    return Table(
        pd.DataFrame(cells).reindex(order),
        f"Hyperparameters in the table's own units: σ and η in those of {result.cases.response}, "
        f"and each ρ in its input's.{joint}{_floor_note(result.fits)}",
    )


def _named(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.concat({name: table}, names=["data"])
