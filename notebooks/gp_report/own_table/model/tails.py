"""Which of the largest values lie beyond what the others' own tail could produce.

In a Pareto tail, the k-th gap between the logarithms of the largest values, times k, is
exponential with one mean for every k: the tail index, which Hill (1975) estimates by their average.
A heavy tail has a large index, so its extremes are not set apart.
"""

import numpy as np

from gp_helpers import Array

from .axes import Codes

LEVEL = 0.01
TAIL_SHARE, LEAST_TAIL = 0.1, 8  # of the values, and in number: those that stand for the tail
NORMAL_INDEX = 0.2  # what the top tenth of normal errors give; ties must not suggest less
MOST_SHARE, MOST = 0.05, 3  # of the values, and in number: more than this are part of the data


def beyond_the_tail(sizes: Array) -> Codes:
    """The places of those sizes, which are not negative."""
    n = len(sizes)
    most, tail = int(np.clip(MOST_SHARE * n, 1, MOST)), int(max(TAIL_SHARE * n, LEAST_TAIL))
    order = np.argsort(-sizes, kind="stable")[: most + tail + 1]
    if len(order) <= most + tail or not sizes[order[-1]] > 0:
        return order[:0]
    gaps = -np.diff(np.log(sizes[order])) * np.arange(1, len(order))
    index = max(gaps[most:].mean(), NORMAL_INDEX)
    p_values = (1 + gaps[:most] / index / tail) ** -tail  # an F test on 2 and 2 * tail
    return order[: np.flatnonzero(np.append(True, p_values < LEVEL / most))[-1]]
