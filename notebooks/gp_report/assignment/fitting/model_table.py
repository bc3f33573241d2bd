"""The table of models: errors, log probabilities and hyperparameters."""

from itertools import compress

import pandas as pd

from .fits import ADDITIVE, Fit
from .scores import Scores


def results_table(scores: Scores, fits: dict[str, Fit], inputs: list[str]) -> pd.DataFrame:
    """A row for each model. Differences are from the additive GP, and paired."""
    rows: dict[str, dict[str, float | str]] = {}
    labels = ["sigma", "eta", *(f"rho_{name}" for name in inputs)]
    for name in scores.residuals:
        mse, gap = scores.mse(name), scores.difference(name, ADDITIVE)
        rows[name] = {"mse": mse.mean, "mse_se": mse.se}
        rows[name] |= {"difference": gap.mean, "difference_se": gap.se}
    for name, fit in fits.items():
        rows[name] |= {"cases": len(fit.y), "log_prob": fit.log_prob}
        rows[name] |= dict(zip(labels, fit.hypers, strict=True))
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
    floored = {name: ", ".join(compress(labels, fit.on_floor)) for name, fit in fits.items()}
    return table.reindex(list(rows)).assign(on_floor=[floored.get(name, "") for name in rows])
