"""A fixed random sample of rows, for work that cannot afford them all."""

import numpy as np
from numpy.typing import NDArray


def sample_rows(n: int, count: int) -> NDArray[np.int64]:
    """At most `count` of n row numbers, at random. Smaller samples are the start of larger ones."""
    return np.arange(n) if n <= count else np.random.default_rng(0).permutation(n)[:count]


def sample_cases(counts: NDArray[np.int64], most: int) -> NDArray[np.intp]:
    """The rows of at most so many cases, in a random order. Row i stands for counts[i] of them."""
    total = int(counts.sum())
    cases = np.random.default_rng(0).choice(total, min(total, most), replace=False)
    return np.searchsorted(counts.cumsum(), cases, side="right")
