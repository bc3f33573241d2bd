"""Bayesian linear regression from a Gram matrix.

With fixed features this is a Gaussian process (Rasmussen and Williams, section 2.1), and no step
here depends on the number of rows.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import LinAlgError, cho_solve, lapack

from gp_helpers import Array

BAND = 96  # rows
ROUNDING = 1e-13  # a relative error in a Gram matrix, which must not make it indefinite
NEGLIGIBLE = 0.05  # a feature is dropped if, over all the rows, it adds this share of the noise


def cholesky(A: Array) -> Array:
    """The lower triangle L for which L L' = A. It overwrites A."""
    L, failed = lapack.dpotrf(A.T, lower=True, overwrite_a=True)
    if failed or not np.isfinite(L.diagonal()).all():
        raise LinAlgError("a covariance matrix is not positive definite: the fit cannot go on")
    return L


class Posterior:
    """`gram` holds the inner products of [y, features] over n rows."""

    def __init__(self, gram: Array, n: float, variances: Array, noise: float) -> None:
        self.n, self.variances, self.noise = n, variances, noise
        self.active = np.flatnonzero(variances * gram.diagonal()[1:] > NEGLIGIBLE * noise)
        self.scales = np.sqrt(variances[self.active] / noise)
        A = gram.take(self.active + 1, 0).take(self.active + 1, 1)
        A *= self.scales
        A *= self.scales[:, None]
        A.flat[:: len(A) + 1] *= 1 + ROUNDING
        A.flat[:: len(A) + 1] += 1
        self.cholesky = cholesky(A)
        b = self.scales * gram[0, self.active + 1] / np.sqrt(noise)
        self.standard = cho_solve((self.cholesky, True), b, check_finite=False)  # in prior sds
        self.mean = self.standard * self.scales * np.sqrt(noise)
        self.misfit = max(gram[0, 0] / noise - b @ self.standard, 0.0)  # y' inv(C) y
        log_det = 2 * np.log(self.cholesky.diagonal()).sum() + n * np.log(2 * np.pi * noise)
        self.log_prob = -(self.misfit + log_det) / 2

    @cached_property
    def root(self) -> Array:
        """R, such that the active coefficients' covariance is noise * R' R."""
        return lapack.dtrtri(self.cholesky, lower=True)[0] * self.scales

    @property
    def decided(self) -> Array:
        """How far the data, and not the prior, decide each active coefficient: from 0 to 1."""
        return 1 - (self.root**2).sum(0) / self.scales**2

    def whitened(self, features: Array) -> Array:
        """R times the active ones among these features (k, m).

        It goes by bands of the triangle, since SciPy's triangular product stops other threads.
        """
        active = features[self.active]
        product = np.empty(active.shape)
        for first in range(0, len(active), BAND):
            band = slice(first, first + BAND)
            np.matmul(self.root[band, : band.stop], active[: band.stop], out=product[band])
        return product

    def leverages(self, features: Array) -> Array:
        """The fit's variance at these features, as a multiple of the noise's."""
        return (self.whitened(features) ** 2).sum(0)

    def slopes(self, J: Array) -> tuple[Array, Array]:
        """The log probability's gradient, and about minus its curvature.

        They are by the log of the noise, then by hyperparameters that move the log variances by J.
        The curvature is the mean of the expected information and the average information
        (Gilmour, Thompson and Cullis, 1995).
        """
        J, m = J[self.active], self.standard
        H = lapack.dpotri(self.cholesky, lower=True)[0]
        H = -(H + H.T)  # to be I - inv(A): how far the data, not the prior, decide each coefficient
        H.flat[:: len(H) + 1] = decided = 1 + H.diagonal() / 2
        by_variance = (m * m - decided) / 2
        gradient = np.append((self.misfit - self.n) / 2 - by_variance.sum(), by_variance @ J)

        # Scaling the noise and every variance at once scales C, which gives the noise's entries.
        mixed = H * (H + np.outer(m, m)) / 4
        with_scale, with_all = (decided + m * m) / 4, mixed.sum(1)
        curvature = np.empty((len(gradient),) * 2)
        curvature[0, 0] = (self.n + self.misfit) / 4 - 2 * with_scale.sum() + with_all.sum()
        curvature[0, 1:] = curvature[1:, 0] = (with_scale - with_all) @ J
        curvature[1:, 1:] = J.T @ (mixed @ J)
        return gradient, curvature
