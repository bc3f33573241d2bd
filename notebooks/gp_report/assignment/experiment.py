"""The assignment's experiment on one dataset: two covariances and the spline, in its own units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gp_helpers import additive_cov, non_additive_cov
from gp_report_data.generate import NOISE_SD

from ..analysis.model_table import results_table
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, TRUTH, Fit, fit_gp
from ..fitting.scaling import Scaling
from ..fitting.scores import Estimate, Scores
from ..fitting.search import best_hypers
from ..fitting.spline import Spline
from .datasets import Dataset

INPUTS = ["x1", "x2"]
REDRAWS = 40


@dataclass
class Experiment:
    data: Dataset
    fits: dict[str, Fit]
    spline: Spline
    scores: Scores

    @classmethod
    def at(cls, data: Dataset, additive: ArrayLike, non_additive: ArrayLike) -> "Experiment":
        """Score the two covariances at these hyperparameters, beside the spline."""
        x, y = data.x_train, data.y_train
        hypers = {ADDITIVE: additive, NON_ADDITIVE: non_additive}
        fits, spline = {name: Fit(name, x, y, hypers[name]) for name in hypers}, Spline(x, y)
        return cls(data, fits, spline, Scores.on_test(fits, spline, data.x_test, data.y_test))

    @classmethod
    def run(cls, data: Dataset) -> "Experiment":
        """Find the hyperparameters too."""
        covariances = additive_cov, non_additive_cov
        return cls.at(data, *(best_hypers(data.x_train, data.y_train, c) for c in covariances))

    @property
    def noise_floor(self) -> Estimate | None:
        """The true function's own test error, if the function is known."""
        data = self.data
        return Estimate.of((data.y_test - data.truth(data.x_test)) ** 2) if data.truth else None

    @cached_property
    def redraws(self) -> pd.DataFrame | None:
        """The non-additive GP's lead, and its gain in test MSE, on fresh training sets."""
        data, rng, rows = self.data, np.random.default_rng(0), []
        if not data.truth:
            return None
        for _ in range(REDRAWS):
            x = rng.random(data.x_train.shape)
            y = data.truth(x) + rng.normal(0, NOISE_SD, len(x))
            fits = [fit_gp(n, x, y, Scaling.none(x), [f.hypers]) for n, f in self.fits.items()]
            errors = [np.mean((data.y_test - fit.predict(data.x_test)) ** 2) for fit in fits]
            rows.append((fits[1].log_prob - fits[0].log_prob, errors[0] - errors[1]))
        return pd.DataFrame(rows, columns=["lead", "gain"])

    @property
    def table(self) -> pd.DataFrame:
        table = results_table(self.scores, self.fits, INPUTS)
        if floor := self.noise_floor:
            table.loc[TRUTH, ["mse", "mse_se"]] = floor.mean, floor.se
        return table
