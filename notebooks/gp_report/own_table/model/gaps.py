"""A missing number is averaged over the values that it could have, given the row's other inputs.

Those come from a Gaussian copula: the inputs' normal scores are jointly Gaussian, with a covariance
found by the EM algorithm (Dempster, Laird and Rubin, 1977). The response plays no part.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from gp_helpers import Array

from ...sampling import sample_cases
from .axes import Axis, Codes, Number

BINS = 32  # of an input's values, with about as many rows in each
CONTRASTS = 12  # of a category: its commonest levels say something of the other inputs
CASES, ITERATIONS = 3000, 10  # they give a correlation to about 0.02

type Features = Callable[[Axis, Array], Array]  # (k, m) for m values of one input


class Gap(NamedTuple):
    """The rows that lack input j, and for each the chances (bins, rows) of that input's bins."""

    j: int
    rows: Codes
    chances: Array


class Gaps:
    def __init__(self, axes: list[Axis], x: Array, counts: Array) -> None:
        self.axes, self.x, self.counts = axes, x, counts
        self.any = bool(np.isnan(x).any())
        self.numbers = {j: axis for j, axis in enumerate(axes) if isinstance(axis, Number)}

    def averaged(self, x: Array, features: Features) -> list[Array]:
        """Each input's features at the rows x. They must be zero where a value is missing."""
        tables = [features(axis, values) for axis, values in zip(self.axes, x.T, strict=True)]
        for j, rows, chances in self.of(x):
            by_bin = features(self.axes[j], self.axes[j].values) @ self._bins[j][0]
            tables[j][:, rows] += by_bin @ chances
        return tables

    @cached_property
    def tables(self) -> dict[int, Array]:
        """Each number's table of features, with a column for each bin."""
        return {j: axis.table[:, :-1] @ self._bins[j][0] for j, axis in self.numbers.items()}

    def of(self, x: Array) -> Iterator[Gap]:
        incomplete = np.flatnonzero(np.isnan(x).any(1))
        if not len(incomplete):
            return
        means, sds, _ = _conditional(self._scores(x[incomplete]), self._precision)
        for k, j in enumerate(self.numbers):
            if len(own := np.flatnonzero(np.isnan(x[incomplete, j]))):
                below = ndtr((self._bins[j][1][:, None] - means[own, k]) / sds[own, k])
                yield Gap(j, incomplete[own], np.diff(below, axis=0, prepend=0, append=1))

    @cached_property
    def _bins(self) -> dict[int, tuple[Array, Array]]:
        """Each value's share of each bin (values, bins), and the normal scores between the bins."""
        found = {}
        for j, axis in self.numbers.items():
            bins = (axis.mid_ranks * BINS).astype(int)
            counts = axis.counts[:, None] * (bins[:, None] == np.unique(bins))
            sizes = counts.sum(0)
            found[j] = counts / sizes, ndtri(sizes.cumsum()[:-1] / sizes.sum())
        return found

    def _scores(self, x: Array) -> Array:
        """The numbers' normal scores, then the categories' contrasts."""
        scores = [ndtri(axis.rank_of(x[:, j])) for j, axis in self.numbers.items()]
        for j, axis in enumerate(self.axes):
            if j not in self.numbers:
                scores += list(axis.features(x[:, j])[:CONTRASTS])
        return np.column_stack(scores)

    @cached_property
    def _precision(self) -> Array:
        scores = self._scores(self.x[sample_cases(self.counts.astype(int), CASES)])
        n, k = scores.shape
        precision = np.eye(k)
        for _ in range(ITERATIONS):  # the prior is worth k rows of independent inputs
            filled, _, unknown = _conditional(scores, precision)
            precision = np.linalg.inv((filled.T @ filled + unknown + k * np.eye(k)) / (n + k))
        return precision


def _conditional(scores: Array, precision: Array) -> tuple[Array, Array, Array]:
    """Each score's mean and sd given its row's known ones, and the sum of the rows' covariances."""
    missing = np.isnan(scores)
    means, sds = np.nan_to_num(scores), np.zeros(scores.shape)
    pulls, counts, total = means @ precision, missing.sum(1), np.zeros(precision.shape)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)[:, None]
        own = np.nonzero(missing[rows[:, 0]])[1].reshape(-1, count)
        block = own[:, :, None], own[:, None, :]
        covariances = np.linalg.inv(precision[block])
        means[rows, own] = -np.matvec(covariances, pulls[rows, own])
        sds[rows, own] = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
        np.add.at(total, block, covariances)
    return means, sds, total
