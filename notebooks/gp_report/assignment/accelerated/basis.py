"""A few fixed functions whose products reproduce exp(-(t - t')^2) on an interval.

A Gaussian is the convolution of two narrower ones, and the trapezoid rule does that integral
to rounding error. So a row of bumps g gives g(t) . g(t') = exp(-(t - t')^2). A singular value
decomposition turns the bumps into features of steeply falling strength, most of which can be
dropped. Lengths here are in units of rho, so one basis serves every dataset.
"""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, svd

from gp_helpers import Array

SPACING = 0.25  # the trapezoid rule's error, 2 exp(-pi^2 / (4 SPACING^2)), is then 1e-17
OVERHANG = 3.1  # bumps further than this from the interval add exp(-4 OVERHANG^2), as little
LEVELS_PER_DOUBLING = 2


def product(a: Array, b: Array) -> Array:
    """a @ b in SciPy's BLAS. NumPy ships its own, and their thread pools fight if both run."""
    return blas.dgemm(1.0, b.T, a.T).T


def level_for(half_width: float) -> int:
    """Intervals are rounded up to a ladder of widths, so that a search reuses its bases."""
    return int(np.ceil(LEVELS_PER_DOUBLING * np.log2(max(1.02 * half_width, 1e-4))))


class Basis:
    """Features for |t| <= half_width, strongest first."""

    def __init__(self, level: int) -> None:
        self.half_width = 2 ** (level / LEVELS_PER_DOUBLING)
        reach = int((self.half_width + OVERHANG) / SPACING) + 1
        self.centres = SPACING * np.arange(-reach, reach + 1)[:, None]
        probes = self.half_width * np.cos(np.linspace(0, np.pi, 3 * reach))
        height = (2 * SPACING / np.sqrt(np.pi)) ** 0.5
        bumps = self._bumps(probes)
        left, singular, right = svd(height * bumps, full_matrices=False, check_finite=False)
        keep = singular > 1e-14 * singular[0]
        left, singular, right = left[:, keep], singular[keep], right[keep]
        self.rotation = np.ascontiguousarray(height * left.T)

        # The most that each feature, or any later one, adds to a covariance.
        peaks = (singular * np.abs(right).max(1)) ** 2
        self.strengths = np.maximum.accumulate(peaks[::-1])[::-1]

        # d features / d log rho, as a mixture of the features themselves.
        stretched = product(self.rotation, 4 * probes * (probes - self.centres) * bumps)
        self.stretch = product(stretched, right.T) / singular

    def _bumps(self, t: Array) -> Array:
        exponent = t - self.centres
        exponent *= exponent
        np.minimum(exponent, 100, out=exponent)  # exp is slow where it underflows
        exponent *= -2
        return np.exp(exponent, out=exponent)

    def __call__(self, t: Array, count: int) -> Array:
        """The first features (count, n) at t (n,)."""
        return product(self.rotation[:count], self._bumps(t))


basis_at = lru_cache(maxsize=128)(Basis)


class Products:
    """The features of a term over several inputs: products of one feature from each input."""

    def __init__(self, bases: list[Basis], index: NDArray[np.intp]) -> None:
        self.bases, self.index = bases, index  # index (inputs, rank): which factors make each
        self.counts, self.rank = index.max(1) + 1, index.shape[1]

    def fill(self, t: Array, scale: float, out: Array) -> None:
        """Write scale times the features (rank, n) at t (inputs, n) into out."""
        for j, basis in enumerate(self.bases):
            factors = basis(t[j], self.counts[j])
            if j == 0:
                np.take(scale * factors, self.index[j], axis=0, out=out, mode="clip")
            else:
                out *= factors[self.index[j]]

    @cached_property
    def stretches(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp], Array]]:
        """For each input, d features / d log rho as the (rows, columns, values) of a matrix."""
        matrices = []
        for j, basis in enumerate(self.bases):
            # Stretching one input mixes only the features that agree in all their other factors.
            others = np.delete(self.index, j, axis=0)
            rows, columns = np.nonzero((others[:, :, None] == others[:, None]).all(0))
            values = basis.stretch[self.index[j, rows], self.index[j, columns]]
            matrices.append((rows, columns, values))
        return matrices


@lru_cache(maxsize=256)
def products_at(levels: tuple[int, ...], digits: int, max_rank: int) -> Products | None:
    """The products stronger than 10^-digits, or None if there are over max_rank of them."""
    bases = [basis_at(level) for level in levels]
    index, strengths = np.zeros((0, 1), np.intp), np.ones(1)
    for basis in bases:
        candidates = np.outer(strengths, basis.strengths)
        earlier, latest = np.nonzero(candidates > 10.0**-digits)
        if len(latest) > max_rank:
            return None
        index, strengths = np.vstack([index[:, earlier], latest]), candidates[earlier, latest]
    return Products(bases, index)
