"""The additive GP's highest log probability over sigma and eta, with its two rhos held.

There can be several peaks along eta. With a long rho, an eta in the millions can still bend the
function into a quick wave, and a whole matrix loses that peak in rounding. So this writes K as
F F', with the features of `accelerated`. One singular value decomposition of F then gives the log
probability at every ratio of eta to sigma, and all of them are tried.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import svd

from gp_helpers import FLOOR, INTERCEPT_SD, Array

from ..accelerated.basis import basis_at, level_for

# Of eta to sigma. Features are good to 1e-14, so their errors stay far below the noise. Steps of 5%
# miss a peak's height by under 0.05 nats, and a second pass closes in on the best.
RATIOS = np.geomspace(1e-4, 1e10, 700)
CLOSER_RATIOS = 41
ROUNDS = 3  # for sigma. Only the level's prior keeps it from a closed form, so each gains digits


class Best(NamedTuple):
    log_prob: float
    sigma: float
    eta: float
    level: float
    weights: Array  # of the features


def features(values: Array, rho: float, low: float, high: float) -> Array:
    """F (n, r), with F F' = exp(-((t - t') / rho)^2) for values t from low to high."""
    basis = basis_at(level_for((high - low) / 2 / rho))
    return basis((values - (low + high) / 2) / rho, len(basis.strengths)).T


def maximise(F: Array, y: Array) -> Best:
    """Of log N(y | 0, 10^2 + eta^2 F F' + sigma^2 I), with sigma and eta at or above the floor."""
    n, (U, singular, Vt) = len(y), svd(F, full_matrices=False, check_finite=False)
    sides = np.c_[np.ones(n), y - y.mean()]
    inside = np.einsum("nr,nk->rk", U, sides)
    outside = sides - np.einsum("nr,rk->nk", U, inside)
    left, right = [0, 0, 1], [0, 1, 1]

    def along(ratios: Array) -> tuple[Array, Array, Array]:
        """The log probability, sigma and the level. Here C = 10^2 + sigma^2 A."""
        eigenvalues = 1 + np.outer(ratios, singular) ** 2  # of A; its others are 1
        ones, mixed, squares = (  # 1' inv(A) 1, 1' inv(A) y and y' inv(A) y
            np.einsum("ir,rk->ki", 1 / eigenvalues, inside[:, left] * inside[:, right])
            + (outside[:, left] * outside[:, right]).sum(0)[:, None]
        )
        level, misfit = y.mean() + mixed / ones, squares - mixed**2 / ones
        least = np.maximum(FLOOR, FLOOR / ratios) ** 2
        noise = np.maximum(misfit / n, least)
        for _ in range(ROUNDS):
            spread = INTERCEPT_SD**2 + noise / ones  # the variance of the level's estimate
            freedom = n - INTERCEPT_SD**2 / spread - level**2 * noise / ones / spread**2
            noise = np.maximum(misfit / freedom, least)
        spread = INTERCEPT_SD**2 + noise / ones
        log_det = (n - 1) * np.log(noise) + np.log(eigenvalues).sum(1) + np.log(ones * spread)
        log_probs = -(misfit / noise + level**2 / spread + log_det + n * np.log(2 * np.pi)) / 2
        return log_probs, np.sqrt(noise), level * INTERCEPT_SD**2 / spread

    top = along(RATIOS)[0].argmax()
    below, above = RATIOS.take([top - 1, top + 1], mode="clip")
    ratios = np.geomspace(below, above, CLOSER_RATIOS)
    log_probs, sigmas, levels = along(ratios)
    best = log_probs.argmax()
    gains = singular / (singular**2 + ratios[best] ** -2)
    weights = np.einsum("rk,r", Vt, gains * (inside @ [y.mean() - levels[best], 1]))
    return Best(log_probs[best], sigmas[best], sigmas[best] * ratios[best], levels[best], weights)
