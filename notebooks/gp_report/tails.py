"""Which values lie beyond what the others' own tail could produce.

In a Pareto tail, the k-th gap between the logarithms of the largest values, times k, is
exponential with one mean for every k: the tail index, which Hill (1975) estimates by their average.
A heavy tail has a large index, so its extremes are not set apart.
"""

import numpy as np
from numpy.typing import NDArray

from gp_helpers import Array

LEVEL = 0.01
TAIL_SHARE, LEAST_TAIL = 0.1, 8  # of the values, and in number: those that stand for the tail
NORMAL_INDEX = 0.2  # what the top tenth of normal errors give; ties must not suggest less
PRIOR_INDEX, PRIOR_GAPS = 0.25, 16  # few values say little, so a tail starts as t's on 4 df
MOST_SHARE, MOST = 0.05, 3  # of the values, and in number: more than this are part of the data


def beyond_the_tail(sizes: Array) -> NDArray[np.intp]:
    """The places of those sizes, which are not negative."""
    n = len(sizes)
    most, tail = int(np.clip(MOST_SHARE * n, 1, MOST)), int(max(TAIL_SHARE * n, LEAST_TAIL))
    if n <= most + tail:
        return np.zeros(0, np.intp)
    order = np.argpartition(-sizes, most + tail)[: most + tail + 1]
    order = order[np.argsort(-sizes[order], kind="stable")]
    if not sizes[order[-1]] > 0:
        return order[:0]
    gaps = -np.diff(np.log(sizes[order])) * np.arange(1, len(order))
    count = tail + PRIOR_GAPS
    index = max((gaps[most:].sum() + PRIOR_GAPS * PRIOR_INDEX) / count, NORMAL_INDEX)
    p_values = (1 + gaps[:most] / index / count) ** -count  # an F test on 2 and 2 * count
    return order[: np.flatnonzero(np.append(True, p_values < LEVEL / most))[-1]]


def reach(values: Array) -> float:
    """What a value larger than all of these would seldom exceed. They may be heavily tied."""
    distinct = np.unique(values)
    if len(distinct) < 2:
        return np.inf
    origin = distinct[0] - np.diff(distinct).min()  # so that the least has a logarithm
    share = min(max(TAIL_SHARE, LEAST_TAIL / len(values)), 1 / 2)
    threshold = min(np.quantile(values, 1 - share, method="lower"), distinct[-2])
    index = np.log((values[values > threshold] - origin) / (threshold - origin)).mean()
    with np.errstate(over="ignore"):
        return origin + (distinct[-1] - origin) * LEVEL ** -np.maximum(index, NORMAL_INDEX)
