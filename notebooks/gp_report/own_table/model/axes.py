"""One input's fixed features, of which every term is a product.

All are centred on the training rows, so a product of two inputs' features is interaction.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gp_helpers import Array

from ...tails import beyond_the_tail

type Codes = NDArray[np.intp]

# Sines on twice the input's range (Solin and Särkkä, 2020), so four make a cycle across it.
SINES = 32, 48  # as many as the root of the number of rows, between these
SINES_A_VALUE = 3  # two would do for evenly spaced values
MODES = 10  # the most smooth shapes that an input brings to an interaction
MAX_VALUES = 4096  # past this, training rows share the features of their bin's mean
MAX_LEVELS = 300  # rarer levels than these count as the average level
LONG_TAIL = 5  # in interquartile ranges: a normal sample of 1,000 spans about this much
RESOLVED = 1e-11  # a mode with less variance than this is lost in rounding


class Axis:
    """`table` (features, distinct values) holds the features, and `codes` each row's column in it.

    The attributes after those name rows of the table.
    """

    values: Array
    codes: Codes
    counts: Array
    table: Array
    absence = far_lines = np.zeros(0, np.intp)  # whether it is missing; how far beyond the rest
    line: Codes  # what a linear model has: the input itself, or contrasts of its levels
    rank: Codes  # a line in its rank
    hinges: Codes  # two lines that meet at the median
    modes: Codes  # orthonormal shapes, smoothest first
    rank_modes: Codes  # the same, of its rank
    orders: Array  # about how many half cycles each mode has
    strengths: Array  # a factor in each mode's prior variance

    def features(self, values: Array) -> Array:
        """The table's columns for any values (m,)."""
        raise NotImplementedError

    @cached_property
    def _by_value(self) -> Array:
        return np.ascontiguousarray(self.table.T)

    def at(self, codes: Codes) -> Array:
        """Those columns of the table. Gathering whole rows of its transpose is quicker."""
        return np.ascontiguousarray(self._by_value[codes].T)

    def linear(self, values: Array) -> Array:
        """Just its rows `line` and `absence`, which can be much quicker to work out."""
        return self.features(values)

    def ranks(self, values: Array) -> Array:
        """Just its rows `rank`."""
        return self.features(values)


class Category(Axis):
    """Values are whole numbers that stand for levels. One not seen here is the average level."""

    def __init__(self, column: Array, weights: Array) -> None:
        self.values, self.codes = np.unique(column, return_inverse=True)
        self.counts = np.bincount(self.codes, weights)
        common = np.argsort(-self.counts, kind="stable")[:MAX_LEVELS]
        shares = self.counts[common] / self.counts[common].sum()
        variances, vectors = np.linalg.eigh(np.diag(shares) - np.outer(shares, shares))
        variances, vectors = variances[:0:-1], vectors[:, :0:-1]  # the last is the constant
        self.table = np.zeros((len(variances), len(self.values)))
        self.table[:, common] = ((vectors - shares @ vectors) / np.sqrt(variances)).T
        self.line = self.rank = self.hinges = np.arange(len(variances))
        self.modes = self.rank_modes = self.line
        self.orders = np.ones(len(variances))
        self.strengths = variances  # so that every level has the same prior

    def features(self, values: Array) -> Array:
        places = np.searchsorted(self.values, values).clip(max=len(self.values) - 1)
        return self.table[:, places] * (self.values[places] == values)


class Warp:
    """From an input to a position, from 0 to 1 over its range. With a knee, by arcsinh."""

    def __init__(self, ends: Array, median: float, knee: float | None) -> None:
        self.median, self.knee = median, knee
        self.ends = self._bend(ends)

    def _bend(self, values: Array) -> Array:
        centred = values - self.median
        return np.arcsinh(centred / self.knee) if self.knee else centred

    def __call__(self, values: Array) -> Array:
        """The sines end half the range beyond the data."""
        return ((self._bend(values) - self.ends[0]) / (np.ptp(self.ends) or 1.0)).clip(-0.5, 1.5)


class Number(Axis):
    """A long tail crowds most rows into a sliver of the range. Such an input has a second warp,
    which draws the tail in, and the data decide how much of its effect is smooth along each.

    Values beyond even that tail are joined to the rest by a line of their own, so they bend nothing
    else. A missing value has the table's last column: average features, and an offset.
    """

    def __init__(self, cells: Array, weights: Array) -> None:
        cells = np.zeros(len(cells)) if np.isnan(cells).all() else cells  # as in a small fold
        known = np.flatnonzero(~np.isnan(cells))
        column, weights, self.has_gaps = cells[known], weights[known], len(known) < len(cells)
        values, codes = np.unique(column, return_inverse=True)
        quartiles = np.quantile(column, [0.25, 0.5, 0.75], weights=weights, method="inverted_cdf")
        spread = np.ptp(quartiles) or np.ptp(np.quantile(values, [0.25, 0.75]))
        far = beyond_the_tail(np.abs(column - quartiles[1]))
        far = far if (weights[far] <= 1).all() else far[:0]
        bulk, self.far, self.extremes = np.delete(column, far), known[far], values[[0, -1]]
        ends = np.array([bulk.min(), bulk.max()])
        self.limits = np.where(ends == self.extremes, [-np.inf, np.inf], ends)
        self.median, self.span = quartiles[1], np.ptp(ends) or 1.0
        knees = [None, spread] if self.span > LONG_TAIL * spread > 0 else [None]
        self.warps = [Warp(ends, self.median, knee) for knee in knees]
        self.position = self.warps[-1]
        if len(values) > MAX_VALUES:
            bins = np.rint(self.position(column) * (MAX_VALUES - 1))
            codes = np.unique(bins, return_inverse=True)[1]
            values = np.bincount(codes, column) / np.bincount(codes)
        self.values, self.counts = values, np.bincount(codes, weights)
        self.codes = np.full(len(cells), -1)
        self.codes[known] = codes
        shares = self.counts / self.counts.sum()
        self.mid_ranks = shares.cumsum() - shares / 2
        sines = min(int(np.clip(np.sqrt(len(column)), *SINES)), SINES_A_VALUE * len(values))
        self.frequencies = np.pi / 2 * np.arange(1, sines + 1)

        lines, waves = self._lines(values), self._waves(values)
        self.line_means, self.wave_means = lines @ shares, waves @ shares
        sds = np.sqrt((lines - self.line_means[:, None]) ** 2 @ shares)
        self.line_sds = np.where(sds > 0, sds, 1.0)
        centred = waves - self.wave_means[..., None]
        rotations = [_smoothest_mixtures(one, shares) for one in centred[-2:]]
        count = min(map(len, rotations))
        self.rotations = np.array([rotation[:count] for rotation in rotations])
        self.table = self.features(np.append(values, np.nan))
        sizes = [1, 1, 2, *[len(self.frequencies)] * len(knees), count, count, self.has_gaps]
        *places, self.absence, self.far_lines = np.split(
            np.arange(len(self.table)), np.cumsum(sizes)
        )
        self.line, self.rank, self.hinges, *self.sines, self.modes, self.rank_modes = places
        self.orders, self.strengths = 1.0 + np.arange(count), np.ones(count)

    def rank_of(self, values: Array) -> Array:
        return np.where(np.isnan(values), np.nan, np.interp(values, self.values, self.mid_ranks))

    def _lines(self, values: Array) -> Array:
        line = (values.clip(*self.limits) - self.median) / self.span
        return np.vstack([line, self.rank_of(values), line.clip(min=0), line.clip(max=0)])

    def _offsets(self, values: Array) -> Array:
        """Whether each is missing; then how far it lies along the line to each far value."""
        offsets = [np.isnan(values).astype(float)] * self.has_gaps
        for limit, extreme in zip(self.limits, self.extremes, strict=True):
            if np.isfinite(limit):
                offsets.append(np.fmax((values - limit) / (extreme - limit), 0))
        return np.reshape(offsets, (len(offsets), len(values)))

    def _waves(self, values: Array) -> Array:
        """For each warp and then the rank, the position and its sines: (k, 1 + sines, m)."""
        inside = values.clip(*self.limits)
        positions = np.array([*(w(inside) for w in self.warps), self.rank_of(values)])[:, None]
        turns = np.exp(1j * self.frequencies[0] * (positions + 0.5))
        sines = np.cumprod(turns.repeat(len(self.frequencies), axis=1), axis=1).imag
        return np.concatenate([positions, sines], axis=1)

    def features(self, values: Array) -> Array:
        lines = (self._lines(values) - self.line_means[:, None]) / self.line_sds[:, None]
        waves = self._waves(values) - self.wave_means[..., None]
        table = [lines, *waves[:-1, 1:], *self.rotations @ waves[-2:], self._offsets(values)]
        features = np.vstack(table)
        features[: len(features) - len(table[-1]), np.isnan(values)] = 0
        return features

    def linear(self, values: Array) -> Array:
        line = (self._lines(values)[:1] - self.line_means[0]) / self.line_sds[0]
        return np.vstack([np.nan_to_num(line), *[np.isnan(values)] * self.has_gaps])

    def ranks(self, values: Array) -> Array:
        return np.nan_to_num((self.rank_of(values) - self.line_means[1]) / self.line_sds[1])[None]


def _smoothest_mixtures(waves: Array, shares: Array) -> Array:
    """Orthonormal mixtures of a line and sines: the line, then a cubic spline's leading shapes."""
    count, gram = min(MODES, len(shares) - 1), (waves * shares) @ waves.T
    if count == 0:
        return np.zeros((0, len(waves)))
    line = np.eye(len(waves))[:1] / np.sqrt(gram[0, 0])
    sines = len(waves) - 1
    bends = np.c_[-gram[1:, 0] / gram[0, 0], np.eye(sines)] / np.arange(1, sines + 1)[:, None] ** 2
    variances, vectors = np.linalg.eigh(bends @ gram @ bends.T)
    kept = np.flatnonzero(variances > RESOLVED)[::-1][: count - 1]
    return np.vstack([line, (vectors[:, kept] / np.sqrt(variances[kept])).T @ bends])
