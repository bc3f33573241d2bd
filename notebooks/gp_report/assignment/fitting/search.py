"""Several starts, because the probability of the training data has several peaks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gp_helpers import FLOOR, Array, Covf, Peak, as_cases, climb, gp_find_hypers, gp_log_prob

from ...sampling import sample_rows
from ..accelerated.covariances import accelerated

EXPLORED_CASES = 500  # larger tables try their starts on this many cases
ROUGH = 3e-6  # a looser stopping rule, good enough to tell peaks apart
TIE = 0.01  # log probabilities this close are one peak, so rounding cannot pick the winner


def best_hypers(x_train: ArrayLike, y_train: ArrayLike, covf: Covf) -> Array:
    """gp_find_hypers for a built-in covf, from the best of several starts, all ones among them."""
    x, y = as_cases(x_train, y_train)
    explored = gp_find_hypers(x, y, accelerated(covf), explore(x, y, covf))
    peaks = explored, from_ones(x, y, covf, len(explored))
    return max(peaks, key=lambda hypers: gp_log_prob(x, y, _route(covf, len(y)), hypers))


def from_ones(x: Array, y: Array, covf: Covf, count: int) -> Array:
    """Where gp_find_hypers ends, if each of `count` hyperparameters starts at one."""
    return gp_find_hypers(x, y, _route(covf, len(y)), np.ones(count))


def _route(covf: Covf, cases: int) -> Covf:
    """Rounding can send two routes up different peaks, so take the caller's while it is quick."""
    return covf if cases <= EXPLORED_CASES else accelerated(covf)


def explore(x: Array, y: Array, covf: Covf, starts: Sequence[Array] = ()) -> Array:
    """Hyperparameters near the highest peak found, on a sample if there are many cases.

    Without `starts` it tries three, then resets each rho of the best to be short and to be long.
    """
    rows = sample_rows(len(y), EXPLORED_CASES)
    routes = accelerated(covf).given(x[rows], y[rows])

    def peak(start: Array) -> Peak:
        return climb(routes.log_prob_and_gradient, np.maximum(start, FLOOR), ROUGH)

    if starts:
        return _highest([peak(start) for start in starts])
    rhos = [rho for _, _, places in routes.terms for rho in places]
    sizes = np.full(max(rhos) + 1, y.std())  # the spread of what each hyperparameter measures
    for _, inputs, places in routes.terms:
        sizes[places] = x.std(0)[inputs]

    peaks = []
    for sigma, rho in (1, 1), (0.5, 3), (0.5, 0.3):
        start = sizes.copy()
        start[0] *= sigma
        start[rhos] *= rho
        peaks.append(peak(start))
    for place in rhos:
        for rho in 0.1, 5:
            start = _highest(peaks).copy()
            start[place] = rho * sizes[place]
            peaks.append(peak(start))
    return _highest(peaks)


def _highest(peaks: list[Peak]) -> Array:
    top = max(log_prob for log_prob, _ in peaks)
    return next(hypers for log_prob, hypers in peaks if log_prob >= top - TIE)
