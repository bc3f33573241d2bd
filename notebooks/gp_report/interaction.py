"""Do the inputs interact? A score test under the additive fit, and the size of what it finds.

The test asks whether the additive fit's residuals line up with products of cosines of the
inputs' ranks. Its null distribution comes from flipping the residuals' signs at random (a wild
bootstrap), so it does not need Gaussian noise or noise of one size.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from gp_helpers import Array

from .basis import product
from .fits import Fit
from .search import sample_rows
from .spline import Spline

LEVEL = 0.05
FLIPS = 9_999
GROUPS = 400  # with more cases than this, they flip in random groups
# A Bonferroni split of the level. A tenth is held back, since the bootstrap is only approximate.
SHARES = {"smooth": 0.8, "rippled": 0.05, "three-way": 0.05}


def interaction_p_value(additive: Fit) -> float:
    """The chance, if the response were additive, of residuals that look this interactive."""
    posterior, (n, p) = additive.posterior, additive.x.shape
    noise = additive.scaled_hypers[0] ** 2
    rng = np.random.default_rng(0)
    order, edges = rng.permutation(n), np.linspace(0, n, min(n, GROUPS), endpoint=False)
    signs = rng.integers(2, size=(FLIPS, len(edges))) * 2.0 - 1
    # Dividing by this undoes the shrinkage of each residual by its own case's pull on the fit.
    residuals = posterior.weights * noise
    unshrunk = residuals / np.sqrt(noise * posterior.inverse_diagonal())

    def squared_scores(patterns: Array) -> Array:
        """Row 0 for the data, then a row for each flip; a column for each pattern (n, k)."""
        # Take the additive fit out of the patterns too, so that its errors barely leak in.
        patterns = noise * posterior.solve(patterns)
        by_group = np.add.reduceat((patterns * unshrunk[:, None])[order], edges.astype(int))
        return np.vstack([np.einsum("nk,n", patterns, residuals), product(signs, by_group)]) ** 2

    def standard(values: Array) -> Array:
        return (values - values.mean(0)) / (values.std(0) + 1e-300)

    orders = np.arange(1.0, (8 if p <= 3 else 5 if p <= 8 else 3) + 1)
    waves = [_waves(column, orders) for column in additive.x.T]
    smoothness = np.outer(orders, orders).ravel() ** -2.0
    statistics: dict[str, list[Array]] = {kind: [] for kind in SHARES}
    for a, b in combinations(waves, 2):
        scores = squared_scores((a[:, :, None] * b[:, None]).reshape(n, -1))
        statistics["smooth"].append(standard(np.einsum("fk,k", scores, smoothness)))
        statistics["rippled"].append(standard(scores.sum(1)))
    for patterns in _triples([wave[:, 0] for wave in waves]):
        statistics["three-way"].append(standard(squared_scores(patterns)).max(1))

    # Each kind answers for its strongest pair or triple, among the flips as in the data.
    strongest = {kind: np.max(found, axis=0) for kind, found in statistics.items() if found}
    p_values = [np.mean(values >= values[0]) / SHARES[kind] for kind, values in strongest.items()]
    return float(min(1, *p_values))


def _waves(column: Array, orders: Array) -> Array:
    """Cosines (n, orders) of the ranks, the first half way to a straight line."""
    u = (pd.Series(column).rank().to_numpy() - 0.5) / len(column)
    waves = np.cos(np.pi * np.outer(u, orders))
    waves[:, 0] = (waves[:, 0] + np.sqrt(1.5) * (1 - 2 * u)) / 2
    return waves - waves.mean(0)


def _triples(slopes: list[Array]) -> Iterator[Array]:
    triples = list(combinations(slopes, 3))
    for i in range(0, len(triples), 64):
        yield np.column_stack([a * b * c for a, b, c in triples[i : i + 64]])


class Interaction:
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
