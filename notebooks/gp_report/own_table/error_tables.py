"""Tables on a comparison."""

import pandas as pd

from ..analysis.comparison import FOLDS, Comparison
from ..display.model_cells import fitted_cells, floor_note, named
from ..display.outputs import Table
from ..fitting.fits import ADDITIVE
from ..numerals import decimals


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
        named(result.table, name) if name else result.table,
    )


def hyperparameters(result: Comparison) -> Table:
    cells = {name: fitted_cells(fit, result.cases.inputs, 2) for name, fit in result.fits.items()}
    order = list(list(cells.values())[-1])  # the last model has every hyperparameter
    joint = " “Joint” marks the combined GP's non-additive part." * bool(result.joint)
    return Table(
        pd.DataFrame(cells).reindex(order),
        f"Hyperparameters in the table's own units: σ and η in those of {result.cases.response}, "
        f"and each ρ in its input's.{joint}{floor_note(result.fits)}",
    )
