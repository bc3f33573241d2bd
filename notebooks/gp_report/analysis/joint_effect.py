"""How large a fitted interaction is, what it looks like, and which inputs make it."""

from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.interpolate import CubicSpline

from gp_helpers import Array

from ..fitting.fits import Fit
from ..fitting.search import sample_rows
from ..fitting.spline import Spline


class JointEffect:
    """The part of the combined fit that no additive function can mimic on the training cases."""

    def __init__(self, combined: Fit) -> None:
        self.combined, self.x = combined, combined.x[sample_rows(len(combined.x), 5000)]
        # First the main effects, which are smooth. A spline then takes what is still additive
        # along the cases, as much of it can be when inputs are correlated.
        self.main_effects = [self._main_effect(j) for j in range(self.x.shape[1])]
        rest = self._less_main_effects(self.x)
        self.additive_share = Spline(self.x, rest)
        self.size = float((rest - self.additive_share.predict(self.x)).std())  # response's units

    def __call__(self, x: Array) -> Array:
        return self._less_main_effects(x) - self.additive_share.predict(x)

    def _main_effect(self, j: int) -> CubicSpline:
        """The non-additive term along input j, averaged over a sample of the cases."""
        column = self.combined.x[:, j]
        values = np.linspace(column.min(), column.max() + (np.ptp(column) == 0), 30)
        x = np.tile(self.x[sample_rows(len(self.x), 50)], (len(values), 1, 1))
        x[:, :, j] = values[:, None]
        heights = self.combined.last_term(x.reshape(-1, x.shape[2])).reshape(len(values), -1)
        return CubicSpline(values, heights.mean(1))

    def _less_main_effects(self, x: Array) -> Array:
        effects = (effect(column) for effect, column in zip(self.main_effects, x.T, strict=True))
        return self.combined.last_term(x) - sum(effects)

    @cached_property
    def pair(self) -> tuple[int, int]:
        """The two inputs for which the effect of one depends most on the other."""
        x = self.x[sample_rows(len(self.x), 200)]
        other = np.roll(x, len(x) // 2, axis=0)

        def swapped(*inputs: int) -> Array:
            return self.combined.last_term(np.where(np.isin(range(x.shape[1]), inputs), other, x))

        neither, single = swapped(), [swapped(j) for j in range(x.shape[1])]

        def strength(pair: tuple[int, int]) -> float:
            return float(np.var(swapped(*pair) - single[pair[0]] - single[pair[1]] + neither))

        return max(combinations(range(x.shape[1]), 2), key=strength)
