"""Do the inputs interact? A score test under the additive fit.

The test asks whether the additive fit's residuals line up with patterns that no additive
function has: products of the inputs, and of cosines of their ranks. Its null distribution
comes from flipping the residuals' signs at random (a wild bootstrap), so the noise need not be
Gaussian or of one size.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from gp_helpers import Array

from ..engine.basis import product
from ..fitting.fits import Fit
from ..fitting.scaling import Scaling

LEVEL = 0.05
FLIPS = 9_999
GROUPS = 400  # with more cases than this, they flip in random groups
# A Bonferroni split of the level. A tenth is held back, since the bootstrap is only approximate.
SHARES = {"smooth": 0.8, "rippled": 0.05, "three-way": 0.05}


def interaction_p_value(additive: Fit) -> float:
    """The chance, if the response were additive, of residuals that look this interactive."""
    posterior, (n, p) = additive.posterior, additive.x.shape
    noise = additive.scaled_hypers[0] ** 2
    order, signs = np.random.default_rng(0).permutation(n), _signs(min(n, GROUPS))
    edges = np.linspace(0, n, signs.shape[1], endpoint=False)
    # Dividing by this undoes the shrinkage of each residual by its own case's pull on the fit.
    residuals = posterior.weights * noise
    unshrunk = residuals / np.sqrt(noise * posterior.inverse_diagonal())

    def squared_scores(patterns: Array) -> Array:
        """Row 0 for the data, then a row for each flip; a column for each pattern (n, k)."""
        # Take the additive fit out of the patterns too, so that its errors barely leak in.
        patterns = noise * posterior.solve(patterns)
        # Correlated inputs leave less of some patterns than of others. Even them out.
        patterns /= np.sqrt((patterns**2).mean(0) + 0.01)
        by_group = np.add.reduceat((patterns * unshrunk[:, None])[order], edges.astype(int))
        return np.vstack([np.einsum("nk,n", patterns, residuals), product(signs, by_group)]) ** 2

    def standard(values: Array) -> Array:
        return (values - values.mean(0)) / (values.std(0) + 1e-300)

    orders = np.arange(1.0, (8 if p <= 3 else 5 if p <= 8 else 3) + 1)
    waves = [_waves(column, orders) for column in additive.x.T]
    # The plain product comes first. It overlaps the first product of cosines, which gets half.
    smoothness = np.r_[1, 0.5, np.outer(orders, orders).ravel()[1:] ** -2]
    statistics: dict[str, list[Array]] = {kind: [] for kind in SHARES}
    lines = Scaling.standard(additive.x, additive.y).x(additive.x).T
    for a, b in combinations(range(p), 2):
        ripples = (waves[a][:, :, None] * waves[b][:, None]).reshape(n, -1)
        scores = squared_scores(np.column_stack([lines[a] * lines[b], ripples]))
        statistics["smooth"].append(standard(np.einsum("fk,k", scores, smoothness)))
        statistics["rippled"].append(standard(scores.sum(1)))
    for patterns in _triples([wave[:, 0] for wave in waves]):
        statistics["three-way"].append(standard(squared_scores(patterns)).max(1))

    # Each kind answers for its strongest pair or triple, among the flips as in the data.
    strongest = {kind: np.max(found, axis=0) for kind, found in statistics.items() if found}
    p_values = [np.mean(values >= values[0]) / SHARES[kind] for kind, values in strongest.items()]
    return float(min(1, *p_values))


@lru_cache(maxsize=1)
def _signs(groups: int) -> Array:
    return np.random.default_rng(1).choice([-1.0, 1.0], (FLIPS, groups))


def _waves(column: Array, orders: Array) -> Array:
    """Cosines (n, orders) of the ranks, each with variance about 1."""
    u = (pd.Series(column).rank().to_numpy() - 0.5) / len(column)
    waves = np.sqrt(2) * np.cos(np.pi * np.outer(u, orders))
    return waves - waves.mean(0)


def _triples(slopes: list[Array]) -> Iterator[Array]:
    triples = list(combinations(slopes, 3))
    for i in range(0, len(triples), 64):
        yield np.column_stack([a * b * c for a, b, c in triples[i : i + 64]])
