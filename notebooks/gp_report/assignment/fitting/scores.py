"""Errors on held-out cases, with standard errors."""

from dataclasses import dataclass

import numpy as np

from gp_helpers import Array

from ...display.numerals import decimals, number
from .fits import SPLINE, Fit
from .spline import Spline


@dataclass(frozen=True)
class Estimate:
    mean: float
    se: float

    @classmethod
    def of(
        cls, values: Array, counts: Array | None = None, clusters: np.ndarray | None = None
    ) -> Estimate:
        """Each value stands for `counts` cases. Those in one cluster may be alike."""
        counts = np.ones(len(values)) if counts is None else counts
        mean = np.average(values, weights=counts)
        units, squares = float(counts.sum()), counts @ (values - mean) ** 2
        if clusters is not None:
            places = np.unique(clusters, return_inverse=True)[1]
            totals = np.bincount(places, counts * (values - mean))
            units, squares = len(totals), totals @ totals
        return cls(float(mean), float(np.sqrt(squares * units / (units - 1)) / counts.sum()))

    def __str__(self) -> str:
        """Both numbers, to the standard error's second digit."""
        if not 1e-6 < self.se < 1e6:
            return f"{number(self.mean)} ± {number(self.se, 2)}"
        places = 1 - int(np.floor(np.log10(self.se)))
        mean, se = (decimals(round(v, places), max(places, 0)) for v in (self.mean, self.se))
        return f"{mean} ± {se}"


@dataclass(frozen=True)
class Scores:
    """Each model's residuals on the same held-out cases."""

    residuals: dict[str, Array]
    counts: Array | None = None
    clusters: np.ndarray | None = None

    @classmethod
    def on_test(cls, fits: dict[str, Fit], spline: Spline, x: Array, y: Array) -> Scores:
        models: dict[str, Fit | Spline] = {**fits, SPLINE: spline}
        return cls({name: y - model.predict(x) for name, model in models.items()})

    def mse(self, name: str) -> Estimate:
        return Estimate.of(self.residuals[name] ** 2, self.counts, self.clusters)

    def difference(self, first: str, second: str) -> Estimate:
        """The first's squared error less the second's. Pairing cancels the noise they share."""
        gaps = self.residuals[first] ** 2 - self.residuals[second] ** 2
        return Estimate.of(gaps, self.counts, self.clusters)

    def saving(self, first: str, second: str) -> float:
        """The share by which the first's error is below the second's."""
        return 1 - self.mse(first).mean / self.mse(second).mean

    def better(self, first: str, second: str) -> str | None:
        """The one with less error, if the gap is over two standard errors."""
        gap = self.difference(first, second)
        return None if abs(gap.mean) <= 2 * gap.se else first if gap.mean < 0 else second
