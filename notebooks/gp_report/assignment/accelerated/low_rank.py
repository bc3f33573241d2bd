"""The same posterior from r features in place of n cases, in time n r^2 and memory r^2.

With features F (r, n) such that F' F is the covariance, the model is a Bayesian linear
regression, and Woodbury's identity puts everything in terms of A = F F' + sigma^2 I (R&W 2.1).
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import LinAlgError, blas, cho_solve, lapack, solve_triangular

from gp_helpers import INTERCEPT_SD, Array

from .basis import Products, product
from .dense import DensePosterior
from .terms import Term, means

EPS = np.finfo(float).eps


class Features:
    """The intercept, then each term's features, for one setting of the hyperparameters."""

    def __init__(self, parts: list[tuple[Term, Products]], centre: Array, hypers: Array) -> None:
        self.parts, self.centre, self.hypers = parts, centre, hypers
        ends = np.cumsum([1] + [products.rank for _, products in parts])
        self.spans = [slice(*span) for span in zip(ends, ends[1:], strict=False)]
        self.rank = int(ends[-1])

    def _scaled(self, x: Array) -> Iterator[Array]:
        x = x - self.centre
        return ((x[:, inputs] / self.hypers[rhos]).T for (_, inputs, rhos), _ in self.parts)

    def __call__(self, x: Array) -> Array:
        """The features (r, n) at x (n, p)."""
        F = np.empty((self.rank, len(x)))
        F[0] = INTERCEPT_SD
        for (term, products), t, span in zip(self.parts, self._scaled(x), self.spans, strict=True):
            products.fill(t, self.hypers[term.eta], out=F[span])
        return F

    def blocks(self, x: Array) -> Iterator[tuple[slice, Array]]:
        """Rows of x with their features, few enough at a time to stay in the cache."""
        size = max(512, 100_000 // self.rank)
        return ((slice(i, i + size), self(x[i : i + size])) for i in range(0, len(x), size))

    def cover(self, x: Array) -> NDArray[np.bool_]:
        """Whether each row of x lies in the box where the features are exact."""
        inside = np.ones(len(x), bool)
        for (_, products), t in zip(self.parts, self._scaled(x), strict=True):
            for along, basis in zip(t, products.bases, strict=True):
                inside &= np.abs(along) <= basis.half_width
        return inside


class LowRankPosterior:
    """Offers what DensePosterior does. `dense`, if given, builds that for the hardest cases."""

    def __init__(
        self,
        x: Array,
        y: Array,
        features: Features,
        dense: Callable[[], DensePosterior] | None,
    ) -> None:
        self.x, self.y, self.features, self.dense = x, y, features, dense
        self.terms = [term for term, _ in features.parts]
        self.hypers, self.noise = features.hypers, features.hypers[0] ** 2
        n, r = len(y), features.rank
        A, projection = np.zeros((r, r), order="F"), np.zeros(r)
        for rows, F in features.blocks(x):
            A = blas.dsyrk(1.0, F.T, 1.0, A, trans=True, lower=True, overwrite_c=True)
            projection += np.einsum("rn,n", F, y[rows])
        self.mean_variance = A.trace() / n
        A[np.diag_indices(r)] += self.noise
        self.cholesky, failed = lapack.dpotrf(A, lower=True, overwrite_a=True)
        if failed:
            raise LinAlgError(f"at hypers {self.hypers}, sigma is too small beside eta")

        w = self.first_coefficients = self._solve(projection)
        log_det = 2 * np.log(self.cholesky.diagonal()).sum() + (n - r) * np.log(self.noise)
        self.misfit = ((y * y).sum() - (projection * w).sum()) / self.noise  # y' inv(C) y
        if EPS * n * self.mean_variance * (w * w).sum() / self.noise > max(1e-6, 1e-9 * n):
            # That subtraction has lost digits. A sum of squares cannot.
            self.misfit = self.noise * (self._refined[1] ** 2).sum() + (w * w).sum()
        self.log_prob = -float(self.misfit + log_det + n * np.log(2 * np.pi)) / 2

    def _solve(self, b: Array) -> Array:
        return cho_solve((self.cholesky, True), b, check_finite=False)

    @cached_property
    def _refined(self) -> tuple[Array, Array, Array]:
        """One step of iterative refinement: coefficients, inv(C) y, and F inv(C) y."""
        w = self.first_coefficients
        weights, projection = np.empty(len(self.y)), np.zeros(len(w))
        for rows, F in self.features.blocks(self.x):
            weights[rows] = (self.y[rows] - np.einsum("rn,r", F, w)) / self.noise
            projection += np.einsum("rn,n", F, weights[rows])
        return w + self.noise * self._solve(projection - w), weights, projection

    @property
    def weights(self) -> Array:
        return self._refined[1]

    @cached_property
    def gradient(self) -> Array:
        """d log_prob / d hypers, from B = F (weights weights' - inv(C)) F', which is r by r."""
        w = self.first_coefficients
        lower = lapack.dpotri(self.cholesky, lower=True)[0]  # of inv(A)
        inverse_diagonal = lower.diagonal()
        B_diagonal = w * w - 1 + self.noise * inverse_diagonal
        slopes = np.zeros(len(self.hypers))  # by the log of each hyperparameter
        slopes[0] = self.misfit - len(self.y) - B_diagonal.sum()
        for (term, products), span in zip(self.features.parts, self.features.spans, strict=True):
            slopes[term.eta] += B_diagonal[span].sum()
            for rho, (i, k, stretch) in zip(term.rhos, products.stretches, strict=True):
                i, k = i + span.start, k + span.start
                B = w[i] * w[k] - (i == k) + self.noise * lower[np.maximum(i, k), np.minimum(i, k)]
                slopes[rho] += (B * stretch).sum()
        return slopes / self.hypers

    def predict(self, x: Array) -> Array:
        """Predictive means (m,) at x (m, p)."""
        if self.dense and self._rounding_in_means() > 2e-7 * self.y.std():
            return self.dense().predict(x)
        coefficients, _, projection = self._refined
        fitted = self._evaluate(coefficients, x)
        outside = ~self.features.cover(x)
        if outside.any():  # add what the features miss of the exact covariances there
            exact = means(self.terms, x[outside], self.x, self.weights, self.hypers)
            fitted[outside] += exact - self._evaluate(projection, x[outside])
        return fitted

    def left_out_errors(self) -> Array:
        leverages = [(self._whiten(F) ** 2).sum(0) for _, F in self.features.blocks(self.x)]
        return self.noise * self.weights / (1 - np.concatenate(leverages))

    def rounding_in_log_prob(self) -> float:
        """About how far rounding moves the dense route's log probability."""
        n = len(self.y)
        return EPS * self.mean_variance / self.noise * (n + np.sqrt(n) * self.misfit)

    def _rounding_in_means(self) -> float:
        """About how far rounding moves either route's means where they are least certain."""
        leverage = 1 + max(self.hypers[term.eta] for term in self.terms) / self.hypers[0]
        return EPS * self.mean_variance * np.sqrt((self.weights**2).sum()) * leverage

    def _evaluate(self, coefficients: Array, x: Array) -> Array:
        blocks = self.features.blocks(x)
        return np.concatenate([np.einsum("rn,r", F, coefficients) for _, F in blocks])

    def term_mean(self, k: int, x: Array) -> Array:
        """Posterior means (m,) of the model's k-th term at x, within the data's range."""
        return np.einsum("rn,r", self._term(k, x), self._refined[0])

    def term_covariance(self, k: int, x: Array) -> Array:
        """Posterior covariances (m, m) of the model's k-th term at x, within the data's range."""
        whitened = self._whiten(self._term(k, x))
        return self.noise * product(whitened.T, whitened)

    def _term(self, k: int, x: Array) -> Array:
        F, span = self.features(x), self.features.spans[k]
        F[: span.start] = F[span.stop :] = 0
        return F

    def _whiten(self, F: Array) -> Array:
        return solve_triangular(self.cholesky, F, lower=True, check_finite=False)
