"""Hyperparameters for a plain covariance function, of which nothing is known but its values."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from scipy.linalg import LinAlgError

from gp_helpers import FLOOR, Array, Peak, climb, gp_find_hypers

from ...sampling import sample_rows
from .plain import PlainRoute

PROBED_CASES = 8  # every pair of them, each with itself too
SCANNED_VALUES = 4_000  # steps of under 0.5% over eight decades, so a hundred cycles stay apart
LONGEST = 100  # the scan ends at this many times the widest input's range
CLIMBS = 2  # from the best of the scan: a period's double or its half can score as well at first


def count_hypers(covf: Callable, x: Array) -> int:
    """How many hyperparameters covf reads: p + 2 if it takes them, less any that it ignores."""
    usual, cases = x.shape[1] + 2, x[sample_rows(len(x), PROBED_CASES)]

    def values(hypers: Array) -> list[float]:
        return [float(covf(a, b, hypers)) for a in cases for b in cases]

    def reads(place: int, hypers: Array) -> bool:
        """NaN spreads to whatever reads it, even where a change of value would make no odds."""
        try:
            with np.errstate(invalid="ignore"):
                return values(_replaced(hypers, place, np.nan)) != values(hypers)
        except ValueError:
            return True

    for count in usual, *range(1, 4 * usual):
        with suppress(IndexError, ValueError):
            values(ones := np.ones(count))
            return 1 + max((place for place in range(count) if reads(place, ones)), default=0)
    raise ValueError(
        "covf(x1, x2, hypers) fails for every number of hypers: pass hypers= to see why"
    )


def find_hypers(x: Array, y: Array, covf: Callable) -> Array:
    """The search from all ones, and then searches from the best values of any period.

    Along a period the log probability has a narrow peak for each number of cycles, so no climb
    gets from one to another.
    """
    route, start = PlainRoute(covf, x, y), np.ones(count_hypers(covf, x))
    found = gp_find_hypers(x, y, covf, start)
    peaks = [Peak(route(found).log_prob, found)]

    def log_prob(hypers: Array) -> float:
        try:
            return route(hypers).log_prob
        except LinAlgError:
            return -np.inf

    start[:2] = np.maximum([y.std() / 2, y.std()], 2 * FLOOR)[: len(start)]
    for place in range(1, len(start)):
        if periods := list(_turning_points(covf, x, start, place)):
            tries = sorted((_replaced(start, place, value) for value in periods), key=log_prob)
            peaks += [climb(route.log_prob_and_gradient, hypers) for hypers in tries[-CLIMBS:]]
            start = tries[-1]
    return max(peaks, key=lambda peak: peak.log_prob).hypers


def _turning_points(covf: Callable, x: Array, hypers: Array, place: int) -> Iterator[float]:
    """Values of one hyperparameter at which the covariance across an input's range turns round.

    A size or a length scale has none. A period, or a frequency, has two for each cycle.
    """
    values = np.geomspace(FLOOR, LONGEST * max(np.ptp(x, axis=0).max(), 1), SCANNED_VALUES)
    for j, column in enumerate(x.T):
        first = x[column.argmin()]
        last = _replaced(first, j, column.max())
        with np.errstate(all="ignore"):
            try:
                curve = [float(covf(first, last, _replaced(hypers, place, v))) for v in values]
            except ValueError, OverflowError:  # it has a range of its own, as a power does
                continue
            steps = np.diff(curve)
            turns = 1 + np.flatnonzero(steps[:-1] * steps[1:] < 0)
        # Slow cycles are far apart on the scan. An input with k values can show only k / 2.
        if len(turns) > 1:
            slowest = np.argsort(-np.gradient(turns), stable=True)
            yield from values[turns[slowest[: len(np.unique(column))]]]


def _replaced(values: Array, place: int, value: float) -> Array:
    values = values.copy()
    values[place] = value
    return values
