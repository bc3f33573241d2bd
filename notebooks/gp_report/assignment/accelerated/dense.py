"""The whole-matrix posterior, in LAPACK's packed storage: half the memory and half the work.

It calls SciPy's BLAS, not NumPy's `@`: each has a thread pool, and the two would fight.
"""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import LinAlgError, blas, lapack
from scipy.spatial.distance import cdist

from gp_helpers import INTERCEPT_SD, Array

from .basis import product
from .terms import Term, covariances, exp_in_place, means

MAX_CASES, MAX_BYTES = 20_000, 12e9


def too_large(n: int, p: int) -> str:
    """Why n cases of p inputs are too many for whole matrices; empty if they are not."""
    needed = 4 * n**2 * (2 * p + 2)
    fits = n <= MAX_CASES and needed <= MAX_BYTES
    return "" if fits else f"{n:,} cases would take {needed / 1e9:,.0f} GB of memory"


def packed_squares(x: Array) -> Array:
    """Squared differences (p, pairs) along each input. A search works them out once."""
    return np.array([_pack(cdist(column, column, "sqeuclidean")) for column in x.T[:, :, None]])


def _pack(symmetric: Array) -> Array:
    return lapack.dtrttf(symmetric.T)[0]


@lru_cache
def _diagonal(n: int) -> NDArray[np.intp]:
    """Where `_pack` puts the diagonal of an n by n matrix."""
    packed = _pack(np.diag(np.arange(1.0, n + 1)))
    places = np.flatnonzero(packed)
    return places[packed[places].argsort()]


class DensePosterior:
    """The model, conditioned on training cases (R&W algorithm 2.1)."""

    def __init__(self, terms: list[Term], x: Array, y: Array, squares: Array, hypers: Array):
        self.terms, self.x, self.y, self.hypers, n = terms, x, y, hypers, len(y)
        C, self._parts = np.full(squares.shape[1], INTERCEPT_SD**2), []
        for eta, inputs, rhos in terms:
            own = squares[inputs[0] : inputs[-1] + 1].T
            bell = exp_in_place(blas.dgemv(-1.0, own, hypers[rhos] ** -2))
            C = blas.daxpy(bell, C, a=hypers[eta] ** 2)
            self._parts.append((own, bell))
        C[_diagonal(n)] += hypers[0] ** 2
        self.cholesky, failed = lapack.dpftrf(n, C, overwrite_a=True)
        if failed or not np.isfinite(self.cholesky[_diagonal(n)]).all():
            raise LinAlgError(f"at hypers {hypers}, sigma is too small beside eta")
        self.weights = lapack.dpftrs(n, self.cholesky, y[:, None])[0][:, 0]
        log_det = 2 * np.log(self.cholesky[_diagonal(n)]).sum()
        self.log_prob = -float((y * self.weights).sum() + log_det + n * np.log(2 * np.pi)) / 2

    @cached_property
    def gradient(self) -> Array:
        """d log_prob / d hypers = sum(W * dC) / 2 with W = weights weights' - inv(C) (R&W 5.9)."""
        n, hypers = len(self.y), self.hypers
        inverse = lapack.dpftri(n, self.cholesky)[0]
        W = lapack.dsfrk(n, 1, 1.0, self.weights[:, None], -1.0, inverse, overwrite_c=True)
        W[_diagonal(n)] /= 2  # now a sum over the triangle is half the sum over the matrix
        slopes = np.zeros(len(hypers))
        slopes[0] = 2 * hypers[0] * W[_diagonal(n)].sum()
        for (eta, _, rhos), (squares, bell) in zip(self.terms, self._parts, strict=True):
            M = np.multiply(W, bell, out=bell)  # fresh memory would cost more than the sum
            slopes[eta] += 2 * hypers[eta] * M.sum()
            by_rho = blas.dgemv(2 * hypers[eta] ** 2, squares, M, trans=True)
            slopes[rhos] += by_rho / hypers[rhos] ** 3
        return slopes

    def predict(self, x: Array) -> Array:
        """Predictive means (m,) at x (m, p)."""
        return means(self.terms, x, self.x, self.weights, self.hypers)

    def term_mean(self, k: int, x: Array) -> Array:
        """Posterior means (m,) of the model's k-th term at x."""
        return np.einsum("mn,n", self._term(k, x, self.x), self.weights)

    def term_covariance(self, k: int, x: Array) -> Array:
        """Posterior covariances (m, m) of the model's k-th term at x."""
        whitened = self._whiten(self._term(k, x, self.x))
        return self._term(k, x, x) - product(whitened.T, whitened)

    def _term(self, k: int, a: Array, b: Array) -> Array:
        return covariances([self.terms[k]], a, b, self.hypers, intercept_sd=0.0)

    def _whiten(self, K: Array) -> Array:
        return lapack.dtfsm(1.0, self.cholesky, K.T, trans="T")
