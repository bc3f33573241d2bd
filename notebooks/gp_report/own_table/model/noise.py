"""The noise's covariance: how large each row's is, and which rows' are alike.

Rows belong to units. A share of the noise is common to a unit's rows, and the rest is each row's
own. The common parts of successive units are an autoregression. So with groups as the units and no
persistence this is a random intercept, and with times as the units it is serial correlation.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky_banded, lapack

from gp_helpers import Array

from .axes import Codes

BLOCK = 2048  # rows at a time, to bound the memory; different blocks count as independent


@dataclass(frozen=True, eq=False)
class Layout:
    """Which rows may be alike. With no `units`, none."""

    counts: Array  # how many identical cases each row stands for
    units: Codes | None = None  # each row's, numbered in the order of time
    gaps: Array | None = None  # for each unit, the steps of time since the last; or infinity
    groups: Codes | None = None  # the user's

    @cached_property
    def blocks(self) -> list[Codes]:
        """Row numbers, in order of unit. A unit is split only if it is larger than a block."""
        n = len(self.counts)
        edges = np.arange(BLOCK, n, BLOCK)
        if self.units is None:
            return np.split(np.arange(n), edges)
        order = np.argsort(self.units, kind="stable")
        starts = np.searchsorted(self.units[order], self.units[order[edges]])
        return np.split(order, np.unique(np.where(edges - starts < BLOCK, starts, edges)))


@dataclass(frozen=True, eq=False)
class Noise:
    layout: Layout
    sds: Array  # each row's standard deviation, relative to a typical row's
    shared: float = 0.0  # the share of the variance that is the unit's
    persistence: float = 0.0  # the correlation between units one step apart

    @property
    def neighbours(self) -> float:
        """The correlation between rows one step apart; or if there is no time, in one group."""
        is_serial = self.layout.gaps is not None and np.isfinite(self.layout.gaps).any()
        return self.shared * (self.persistence if is_serial else 1)

    def whiten(self, values: Array, rows: Codes) -> float:
        """Mix one block's values (k, m) in place, so that their noise is independent and even.

        It returns the logarithm of that mixing's Jacobian.
        """
        counts = self.layout.counts[rows]
        log_jacobian = -float(counts @ np.log(self.sds[rows]))
        if not self.shared:
            values *= np.sqrt(counts) / self.sds[rows]
            return log_jacobian
        assert self.layout.units is not None and self.layout.gaps is not None
        values /= self.sds[rows]
        units, starts, places = np.unique(self.layout.units[rows], True, True)
        sizes, own = np.add.reduceat(counts, starts), 1 - self.shared
        means = np.add.reduceat(values * counts, starts, axis=1) / sizes
        values -= means[:, places]  # what is left is the rows' own noise
        values /= np.sqrt(own)

        # Each mean, less what the last one predicts of it, has a tridiagonal covariance.
        carried = np.append(0, self.persistence ** self.layout.gaps[units[1:]])
        means[:, 1:] -= carried[1:] * means[:, :-1]
        before = np.roll(own / sizes, 1)
        diagonal = self.shared * (1 - carried**2) + own / sizes + carried**2 * before
        L = cholesky_banded([diagonal, np.roll(-carried * before, -1)], lower=True)
        values += (lapack.dtbtrs(L, means.T, "L")[0].T / np.sqrt(sizes))[:, places]
        values *= np.sqrt(counts)
        log_det = (sizes - 1).sum() * np.log(own) + np.log(sizes * L[0] ** 2).sum()
        return log_jacobian - log_det / 2
