"""The most probable noise level and hyperparameters, by Newton's method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, block_diag

from gp_helpers import Array

from .posterior import Posterior
from .terms import Hyperprior, Term

NOISE = Hyperprior(1.0, 10.0)  # all but flat
LEAST_NOISE = 1e-6  # as a share of the response's variance, so that an exact table has an answer
CONVERGED = 0.1  # stop when a step promises to gain less log probability than this
MOST_STEPS = 40
LONGEST_STEP = 2.5  # in a logarithm: beyond this the quadratic model is not to be trusted
DAMPING = 1.5  # times the prior's curvature; it halves the steps that overshoot
BACKTRACKING = 1, 0.4, 0.1


class Optimum(NamedTuple):
    hypers: Array  # the log of the noise's variance, then each term's
    posterior: Posterior
    log_prob: float  # of the response and the hyperparameters together


def most_probable(
    gram: Array, n: float, terms: Sequence[Term], start: Array, known_noise: bool = False
) -> Optimum:
    typical, widths = np.array([NOISE, *(prior for t in terms for prior in t.hyperpriors)]).T
    ends = np.cumsum([1, *(len(term.hyperpriors) for term in terms)])

    def at(hypers: Array) -> tuple[Optimum, list[Array]]:
        parts = [t.variances(hypers[i:k]) for t, i, k in zip(terms, ends, ends[1:], strict=False)]
        posterior = Posterior(gram, n, np.concatenate([v for v, _ in parts]), np.exp(hypers[0]))
        log_prob = posterior.log_prob - (((hypers - np.log(typical)) / widths) ** 2).sum() / 2
        return Optimum(hypers, posterior, log_prob), [slopes for _, slopes in parts]

    def uphill(step: Array) -> tuple[Optimum, list[Array]] | None:
        for length in BACKTRACKING:
            moved = best.hypers + length * step
            moved[0] = moved[0] if known_noise else max(moved[0], np.log(LEAST_NOISE))
            try:
                found = at(moved)
            except LinAlgError:  # too long a step
                continue
            if found[0].log_prob > best.log_prob:
                return found
        return None

    best, slopes = at(start)
    for _ in range(MOST_STEPS):
        gradient, curvature = best.posterior.slopes(block_diag(*slopes))
        gradient -= (best.hypers - np.log(typical)) / widths**2
        if known_noise or (best.hypers[0] <= np.log(LEAST_NOISE) and gradient[0] < 0):
            gradient[0] = curvature[0] = curvature[:, 0] = 0
        step = np.linalg.solve(curvature + np.diag(DAMPING / widths**2), gradient)
        if gradient @ step / 2 < CONVERGED:
            break
        found = uphill(step / max(1, np.abs(step / np.minimum(widths, LONGEST_STEP)).max()))
        if found is None:
            break
        best, slopes = found
    return best
