"""The assignment's experiment on one dataset: two covariances and the spline."""

from dataclasses import dataclass

import pandas as pd
from numpy.typing import ArrayLike

from gp_helpers import additive_cov, non_additive_cov

from ..fitting.fits import ADDITIVE, NON_ADDITIVE, TRUTH, Fit
from ..fitting.model_table import results_table
from ..fitting.scores import Estimate, Scores
from ..fitting.search import best_hypers
from ..fitting.spline import Spline
from .datasets import Dataset


@dataclass
class Experiment:
    data: Dataset
    fits: dict[str, Fit]
    spline: Spline
    scores: Scores

    @classmethod
    def at(cls, data: Dataset, additive: ArrayLike, non_additive: ArrayLike) -> Experiment:
        """Score the two covariances at these hyperparameters, beside the spline.

        The hyperparameters are those found from `data.for_fitting`.
        """
        x, y = data.x_train, data.y_train
        hypers = {ADDITIVE: additive, NON_ADDITIVE: non_additive}
        fits = {name: Fit(name, x, y, hypers[name], data.scaling) for name in hypers}
        spline = Spline(x, y)
        return cls(data, fits, spline, Scores.on_test(fits, spline, data.x_test, data.y_test))

    @classmethod
    def run(cls, data: Dataset) -> Experiment:
        """Find the hyperparameters too."""
        x, y, _, _ = data.for_fitting
        return cls.at(data, best_hypers(x, y, additive_cov), best_hypers(x, y, non_additive_cov))

    @property
    def noise_floor(self) -> Estimate | None:
        """The true function's own test error, if the function is known."""
        data = self.data
        return Estimate.of((data.y_test - data.truth(data.x_test)) ** 2) if data.truth else None

    @property
    def lead(self) -> float:
        """The non-additive GP's log probability, less the additive GP's."""
        return self.fits[NON_ADDITIVE].log_prob - self.fits[ADDITIVE].log_prob

    @property
    def favourite(self) -> str:
        """The GP that the training cases favour."""
        return NON_ADDITIVE if self.lead > 0 else ADDITIVE

    @property
    def winner(self) -> str | None:
        """The GP that predicts the test cases clearly better, if either does."""
        return self.scores.better(ADDITIVE, NON_ADDITIVE)

    @property
    def table(self) -> pd.DataFrame:
        table = results_table(self.scores, self.fits, self.data.inputs)
        if floor := self.noise_floor:
            table.loc[TRUTH, ["mse", "mse_se"]] = floor.mean, floor.se
        return table
