"""One input's fixed features: sines for its own curve, and a few modes for its interactions.

All features are centred on the training rows, so a product of two inputs' modes is interaction.
"""

import numpy as np
from numpy.typing import NDArray

from gp_helpers import Array

SINES = 48  # on twice the input's range (Solin and Särkkä, 2020), so twelve cycles across it
FEW_VALUES = 12  # up to here, an input's modes can draw any curve
MAX_VALUES = 4096  # past this, training rows share the features of their bin's mean
MAX_LEVELS = 300  # rarer levels than these count as the average level

type Codes = NDArray[np.intp]


class Axis:
    """`codes` gives each training row's place in the two tables of features."""

    values: Array
    codes: Codes
    counts: Codes
    curve_table: Array  # (features, distinct values)
    mode_table: Array  # (modes, distinct values); orthonormal over the training rows
    orders: Array  # about how many half cycles each mode has
    strengths: Array  # a factor in each mode's prior variance

    def features(self, values: Array) -> tuple[Array, Array]:
        """The curve's features and the modes, as rows, at any values (m,)."""
        raise NotImplementedError


class Category(Axis):
    """Values are whole numbers that stand for levels. One not seen here is the average level."""

    def __init__(self, column: Array) -> None:
        self.values, self.codes, self.counts = np.unique(
            column, return_inverse=True, return_counts=True
        )
        common = np.argsort(-self.counts, kind="stable")[:MAX_LEVELS]
        shares = self.counts[common] / self.counts[common].sum()
        variances, vectors = np.linalg.eigh(np.diag(shares) - np.outer(shares, shares))
        variances, vectors = variances[:0:-1], vectors[:, :0:-1]  # the last is the constant
        self.mode_table = np.zeros((len(variances), len(self.values)))
        self.mode_table[:, common] = ((vectors - shares @ vectors) / np.sqrt(variances)).T
        self.curve_table, self.orders = self.mode_table, np.ones(len(variances))
        self.strengths = variances  # so that every level has the same prior

    def features(self, values: Array) -> tuple[Array, Array]:
        places = np.searchsorted(self.values, values).clip(max=len(self.values) - 1)
        modes = self.mode_table[:, places] * (self.values[places] == values)
        return modes, modes


class Number(Axis):
    def __init__(self, column: Array) -> None:
        values, self.codes, self.counts = np.unique(column, return_inverse=True, return_counts=True)
        self.low, self.span = values[0], np.ptp(values) or 1.0
        # A long tail would crowd most rows into a sliver of the range, so it is drawn in.
        low, self.middle, high = np.quantile(column, [0.25, 0.5, 0.75])
        spread = high - low or np.ptp(np.quantile(values, [0.25, 0.75]))
        self.knee = spread if self.span > 5 * spread > 0 else 1e3 * self.span
        self.ends = self._warp(np.array([self.low, self.low + self.span]))
        if len(values) > MAX_VALUES:
            bins = np.rint(self.position(column) * (MAX_VALUES - 1))
            _, self.codes, self.counts = np.unique(bins, return_inverse=True, return_counts=True)
            values = np.bincount(self.codes, column) / self.counts
        self.values, shares = values, self.counts / len(column)

        waves = self._waves(values)
        self.means = waves @ shares
        waves -= self.means[:, None]
        self.line_sd = np.sqrt(waves[0] ** 2 @ shares) or 1.0
        self.rotation, self.orders = _modes(waves[1:], shares)
        self.strengths, self.few = np.ones(len(self.orders)), len(values) <= FEW_VALUES
        self.curve_table, self.mode_table = self._from_waves(waves)

    def _warp(self, values: Array) -> Array:
        return np.arcsinh((values - self.middle) / self.knee)

    def position(self, values: Array) -> Array:
        """From 0 to 1 over the training range. Far beyond it, the model stops extrapolating."""
        return ((self._warp(values) - self.ends[0]) / np.ptp(self.ends)).clip(-0.5, 1.5)

    def _waves(self, values: Array) -> Array:
        """A line in the input, a line in its position, and the sines."""
        u, line = self.position(values), ((values - self.low) / self.span).clip(-1, 2)
        turns = np.broadcast_to(np.exp(0.5j * np.pi * (u + 0.5)), (SINES, len(u)))
        return np.vstack([line, u, np.cumprod(turns, axis=0).imag])

    def _from_waves(self, waves: Array) -> tuple[Array, Array]:
        modes = self.rotation @ waves[1:]
        return modes if self.few else np.vstack([waves[0] / self.line_sd, waves[2:]]), modes

    def features(self, values: Array) -> tuple[Array, Array]:
        return self._from_waves(self._waves(values) - self.means[:, None])


def _modes(waves: Array, shares: Array) -> tuple[Array, Array]:
    """Mixtures of a line and sines, smoothest first, as in a cubic spline; and their orders."""
    count, gram = min(FEW_VALUES, len(shares)) - 1, (waves * shares) @ waves.T
    if count == 0:
        return np.zeros((0, len(waves))), np.zeros(0)
    line = np.eye(len(waves))[:1] / np.sqrt(gram[0, 0])
    bends = np.c_[-gram[1:, 0] / gram[0, 0], np.eye(SINES)] / np.arange(1, SINES + 1)[:, None] ** 2
    variances, vectors = np.linalg.eigh(bends @ gram @ bends.T)
    variances, vectors = variances[::-1][: count - 1], vectors[:, ::-1][:, : count - 1]
    keep = variances > 1e-11
    variances, vectors = variances[keep], vectors[:, keep]
    orders = 0.5 + 1.5 * (variances[:1] / variances) ** 0.25
    return np.vstack([line, (vectors / np.sqrt(variances)).T @ bends]), np.r_[1, orders]
