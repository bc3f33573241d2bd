"""The grid on which contours are drawn: two inputs vary, and any others are held."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from gp_helpers import Array

from ..sampling import sample_rows
from .numerals import exact, listed


@dataclass(frozen=True)
class Plane:
    points: Array  # (len(up) * len(across), p), with the first of the pair changing fastest
    pair: tuple[int, int]
    inputs: list[str]

    @classmethod
    def through(
        cls,
        x: Array,
        inputs: list[str],
        pair: tuple[int, int] = (0, 1),
        sides: tuple[int, int] = (51, 51),
    ) -> Plane:
        """A grid of points over the range of the cases, with other inputs at their medians."""
        low, high = x.min(0), x.max(0)
        pad = np.where(high > low, 0, 0.5)
        ticks = [
            np.linspace(low[j] - pad[j], high[j] + pad[j], side)
            for j, side in zip(pair, sides, strict=True)
        ]
        places = 2 - np.floor(np.log10(high - low + pad)).astype(int)  # so as to quote them exactly
        points = np.tile(
            list(map(np.round, np.median(x, axis=0), places, strict=True)), (sides[0] * sides[1], 1)
        )
        points[:, pair] = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2)
        return cls(points, pair, inputs)

    @property
    def across(self) -> Array:
        return np.unique(self.points[:, self.pair[0]])

    @property
    def up(self) -> Array:
        return np.unique(self.points[:, self.pair[1]])

    def image(self, values: Array) -> Array:
        """One value a point, as rows from the bottom of the picture up."""
        return values.reshape(len(self.up), len(self.across))

    def dots(self, x: Array) -> Array:
        """The cases to mark (2, m): all of them, unless they would hide the contours."""
        return x[sample_rows(len(x), 500)][:, self.pair].T

    def remoteness(self, x: Array) -> Array:
        """An image that is 0 near the cases and rises to 1 far from them."""
        low, side = [self.across[0], self.up[0]], [np.ptp(self.across), np.ptp(self.up)]
        cases = np.unique(((x[:, self.pair] - low) / side).round(2), axis=0)
        distance = KDTree(cases).query((self.points[:, self.pair] - low) / side)[0]
        # An input with few values leaves regular gaps, which do not count as far.
        gap = max(np.median(np.diff(np.unique(np.r_[0, column, 1]))) for column in cases.T)
        return self.image(((distance - max(0.08, 0.6 * gap)) / 0.1).clip(0, 1))

    @property
    def held(self) -> str:
        """A sentence that says where the other inputs are, if there are any."""
        others = [j for j in range(len(self.inputs)) if j not in self.pair]
        places = [f"{self.inputs[j]} = {exact(self.points[0, j])}" for j in others]
        return f" Other inputs are held at their medians: {listed(places)}." if others else ""
