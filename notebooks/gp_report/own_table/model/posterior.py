"""Bayesian linear regression from a Gram matrix, and the search for its prior variances.

With fixed features this is a Gaussian process (Rasmussen and Williams, section 2.1), and no step
here depends on the number of rows.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import block_diag, cho_solve, lapack

from gp_helpers import Array

from .terms import Term

LEAST_NOISE = 1e-6  # as a share of the response's variance
NEGLIGIBLE = 0.01  # a feature is dropped if, over all the rows, it adds this share of the noise


class Posterior:
    """`gram` holds the inner products of [y, features] over n rows."""

    def __init__(self, gram: Array, n: int, variances: Array, noise: float) -> None:
        self.n, self.variances, self.noise = n, variances, noise
        self.active = np.flatnonzero(variances * gram.diagonal()[1:] > NEGLIGIBLE * noise)
        self.scales = np.sqrt(variances[self.active] / noise)
        A = gram.take(self.active + 1, 0).take(self.active + 1, 1)
        A *= self.scales
        A *= self.scales[:, None]
        A.flat[:: len(A) + 1] *= 1 + 1e-13  # outweighs rounding where features are collinear
        A.flat[:: len(A) + 1] += 1
        self.cholesky = lapack.dpotrf(A.T, lower=True, overwrite_a=True)[0]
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

    def slopes(self, J: Array) -> tuple[Array, Array]:
        """The log probability's gradient, and about minus its curvature.

        They are by the log of the noise, then by hyperparameters that move the log variances by J.
        The curvature is the mean of Fisher's information and Gilmour's average information.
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


def most_probable(
    gram: Array, n: int, terms: list[Term], start: Array, known_noise: bool
) -> tuple[Array, Posterior, float]:
    """By Newton's method: the log noise and hyperparameters, their posterior, and its score."""
    centres = np.concatenate([[0.0], *(term.centres for term in terms)])
    widths = np.concatenate([[10.0], *(term.widths for term in terms)])
    ends = np.cumsum([1, *(len(term.centres) for term in terms)])

    def at(hypers: Array) -> tuple[Posterior, list[Array], float]:
        parts = [t.variances(hypers[i:k]) for t, i, k in zip(terms, ends, ends[1:], strict=False)]
        posterior = Posterior(gram, n, np.concatenate([v for v, _ in parts]), np.exp(hypers[0]))
        score = posterior.log_prob - (((hypers - centres) / widths) ** 2).sum() / 2
        return posterior, [J for _, J in parts], score

    hypers, (posterior, slopes, score) = start, at(start)
    for _ in range(40):
        gradient, curvature = posterior.slopes(block_diag(*slopes))
        gradient -= (hypers - centres) / widths**2
        if known_noise or (hypers[0] <= np.log(LEAST_NOISE) and gradient[0] < 0):
            gradient[0] = curvature[0] = curvature[:, 0] = 0
        step = np.linalg.solve(curvature + np.diag(1.5 / widths**2), gradient)
        if gradient @ step < 0.05:
            break
        step = step / max(1, np.abs(step / np.minimum(widths, 2.5)).max())
        for length in 1, 0.4, 0.1:
            moved = hypers + length * step
            moved[0] = max(moved[0], np.log(LEAST_NOISE))
            if (trial := at(moved))[2] > score:
                break
        else:
            break
        hypers, (posterior, slopes, score) = moved, trial
    return hypers, posterior, score
