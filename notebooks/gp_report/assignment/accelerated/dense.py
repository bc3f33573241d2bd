"""The whole-matrix posterior, in packed storage."""

from functools import cached_property

import numpy as np
from scipy.linalg import LinAlgError, blas
from scipy.spatial.distance import cdist

from gp_helpers import INTERCEPT_SD, Array

from ...gaussian import Gaussian, diagonal, pack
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
    return np.array([pack(cdist(column, column, "sqeuclidean")) for column in x.T[:, :, None]])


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
        C[diagonal(n)] += hypers[0] ** 2
        try:
            self.gaussian = Gaussian(C, y)
        except LinAlgError as error:
            raise LinAlgError(f"at hypers {hypers}, sigma is too small beside eta") from error
        self.weights, self.log_prob = self.gaussian.weights, self.gaussian.log_prob

    @cached_property
    def gradient(self) -> Array:
        """d log_prob / d hypers."""
        W, hypers = self.gaussian.slopes(), self.hypers
        slopes = np.zeros(len(hypers))
        slopes[0] = 2 * hypers[0] * W[diagonal(len(self.y))].sum()
        for (eta, _, rhos), (squares, bell) in zip(self.terms, self._parts, strict=True):
            M = np.multiply(W, bell, out=bell)  # fresh memory would cost more than the sum
            slopes[eta] += 2 * hypers[eta] * M.sum()
            by_rho = blas.dgemv(2 * hypers[eta] ** 2, squares, M, trans=True)
            slopes[rhos] += by_rho / hypers[rhos] ** 3
        return slopes

    def predict(self, x: Array) -> Array:
        """Predictive means (m,) at x (m, p)."""
        return means(self.terms, x, self.x, self.weights, self.hypers)

    def left_out_errors(self) -> Array:
        """Each training response, less its prediction from the others."""
        return self.gaussian.left_out_errors()

    def term_mean(self, k: int, x: Array) -> Array:
        """Posterior means (m,) of the model's k-th term at x."""
        return np.einsum("mn,n", self._term(k, x, self.x), self.weights)

    def term_covariance(self, k: int, x: Array) -> Array:
        """Posterior covariances (m, m) of the model's k-th term at x."""
        whitened = self.gaussian.whiten(self._term(k, x, self.x))
        return self._term(k, x, x) - product(whitened.T, whitened)

    def _term(self, k: int, a: Array, b: Array) -> Array:
        return covariances([self.terms[k]], a, b, self.hypers, intercept_sd=0.0)
