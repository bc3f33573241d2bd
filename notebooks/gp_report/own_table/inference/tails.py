"""Tail chances of a sum of squared scores, under two accounts of the noise."""

import numpy as np
from scipy.special import chdtrc, fdtrc

from gp_helpers import Array


def under_flips(observed: Array, B: Array) -> Array:
    """For each B[t] (k, clusters): the chance that |B[t] s|^2 > observed[t], for random signs s.

    This is a wild bootstrap without the draws. The first three cumulants are exact, and a shifted
    chi-square with the same three gives the tail.
    """
    M, own = B @ B.transpose(0, 2, 1), (B * B).sum(1)
    squared = ((M @ B) * B).sum(1)  # the diagonal of (B' B)^2, as `own` is of B' B
    mean = own.sum(1)
    variance = np.maximum(2 * (squared - own**2).sum(1), 1e-6 * mean**2 + 1e-300)
    third = 8 * (((M @ M) * M).sum((1, 2)) - (3 * squared * own - 2 * own**3).sum(1))
    freedom = 8 / np.maximum(third / variance / np.sqrt(variance), 0.1) ** 2
    standard = (observed - mean) / np.sqrt(variance)
    chances = chdtrc(freedom, np.maximum(freedom + standard * np.sqrt(2 * freedom), 0))
    # Far out that tail is too light: against real flips, by a tenth at 0.004 and a half at 0.0004.
    chances = np.maximum(chances, 0.04**0.08 * chances**0.92)
    return np.maximum(chances, 2.0 ** max(1 - B.shape[2], -1000))  # no rarer than one pattern


def under_even_noise(information: Array, scores: Array, squares: float, freedom: int) -> float:
    """The F test of an analysis of variance; NaN if no residual would be left to compare with."""
    strengths, directions = np.linalg.eigh(information)
    live = strengths > 1e-3
    if not 0 < (k := live.sum()) < freedom:
        return np.nan
    explained = ((scores @ directions[:, live]) ** 2 / strengths[live]).sum()
    ratio = explained / k / (max(squares - explained, 1e-300) / (freedom - k))
    return float(fdtrc(k, freedom - k, ratio))
