"""The whole-matrix posterior, with the uncertainty that the assignment does not ask for."""

import numpy as np
from scipy.linalg import lapack

from gp_helpers import INTERCEPT_SD, Array, GaussianTerms, Posterior, Term, diagonal

from .basis import product


def term_covariance(term: Term, a: Array, b: Array, hypers: Array) -> Array:
    """Covariances (m, n) of one term of a model, without the intercept."""
    return GaussianTerms(lambda p: [term]).matrix(a, b, hypers) - INTERCEPT_SD**2


class DensePosterior(Posterior):
    cov: GaussianTerms

    def inverse_diagonal(self) -> Array:
        """The diagonal (n,) of inv(C)."""
        n = len(self.y)
        return lapack.dpftri(n, self.cholesky)[0][diagonal(n)]

    def variance(self, x: Array) -> Array:
        """Posterior variances (m,) of the function at x (R&W 2.26)."""
        whitened = self._whiten(self.cov.matrix(x, self.x, self.hypers))
        return self.cov(x[0], x[0], self.hypers) - (whitened**2).sum(0)

    def term_mean(self, k: int, x: Array) -> Array:
        """Posterior means (m,) of the model's k-th term at x."""
        return np.einsum("mn,n", self._term(k, x, self.x), self.weights)

    def term_covariance(self, k: int, x: Array) -> Array:
        """Posterior covariances (m, m) of the model's k-th term at x."""
        whitened = self._whiten(self._term(k, x, self.x))
        return self._term(k, x, x) - product(whitened.T, whitened)

    def _term(self, k: int, a: Array, b: Array) -> Array:
        return term_covariance(self.cov.terms(a.shape[1])[k], a, b, self.hypers)

    def _whiten(self, K: Array) -> Array:
        return lapack.dtfsm(1.0, self.cholesky, K.T, trans="T")
