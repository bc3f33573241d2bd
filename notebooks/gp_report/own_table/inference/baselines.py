"""The assignment's three models on anyone's table, to set beside the model that predicts."""

import numpy as np
import pandas as pd

from gp_helpers import Array

from ...assignment.fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE, Fit, fit_gp
from ...assignment.fitting.model_table import results_table
from ...assignment.fitting.scaling import Scaling
from ...assignment.fitting.scores import Scores
from ...assignment.fitting.spline import Spline
from ...reading.cases import Cases
from ...sampling import sample_cases, sample_rows
from ...threads import side_by_side
from ..model.response import Response

MOST_CASES = 100_000  # where weights make them more than the rows
CLIMB_BUDGET = 0.5  # seconds. On the diamonds, an unlimited climb gains under 0.1%


class Baselines:
    """They take only numbers, so each level of a category stands for its mean response, and a
    missing number for its column's mean.

    They take no weights, so a row is repeated for each case. Given an exposure, they fit the rate.
    """

    def __init__(self, cases: Cases, response: Response) -> None:
        rows = cases.shuffled(cases.count)
        counts = response.modelled(cases.y, cases.roles)[2].astype(int)[rows]
        self.rows = rows[sample_cases(counts, max(MOST_CASES, len(counts)))]
        cases = cases.subset(self.rows)
        self.level_means, y = {}, cases.y / cases.roles.get("exposure", 1)
        for j, column in enumerate(cases.columns):
            if column.levels:  # one row of average is added to each, and an unseen level comes last
                codes, count = cases.x[:, j].astype(int), len(column.levels) + 1
                sums, counts = np.bincount(codes, y, count), np.bincount(codes, minlength=count)
                self.level_means[j] = (sums + y.mean()) / (counts + 1)
        self.centres = np.nansum(cases.x, axis=0) / (~np.isnan(cases.x)).sum(0).clip(min=1)
        x = self._numbers(cases.x)
        p, scaling = x.shape[1], Scaling.standard(x, y)
        # Several starts for each of many inputs would take minutes.
        starts = [] if p <= 3 else [np.r_[0.5, 0.5, np.full(p, np.sqrt(p))]]
        names = [ADDITIVE, NON_ADDITIVE] if p > 1 else [ADDITIVE]  # with one input they are one
        self.fits = {name: fit_gp(name, x, y, scaling, starts, CLIMB_BUDGET) for name in names}
        self.spline = Spline(x, y)
        self.models: dict[str, Fit | Spline] = {**self.fits, SPLINE: self.spline}

    def _numbers(self, x: Array) -> Array:
        x = np.where(np.isnan(x), self.centres, x)
        for j, means in self.level_means.items():
            x[:, j] = means[x[:, j].astype(int)]
        return x

    def predict(self, cases: Cases) -> dict[str, Array]:
        x, exposure = self._numbers(cases.x), cases.roles.get("exposure", 1)
        means = side_by_side(lambda model: exposure * model.predict(x), self.models.values())
        return dict(zip(self.models, means, strict=True))

    def left_out(self, cases: Cases) -> dict[str, Array]:
        """At the cases that it was given, each from the others. A GP may have seen only some."""
        means, exposure = self.predict(cases), cases.roles.get("exposure", np.ones(len(cases.y)))
        for name, model in self.models.items():
            seen = self.rows[sample_rows(len(self.rows), len(model.y))]
            means[name][seen] = exposure[seen] * model.left_out()
        return means

    def table(self, scores: Scores, inputs: list[str]) -> pd.DataFrame:
        return results_table(scores, self.fits, inputs)
