"""Any plain covariance function, offered in the way that the quick routes are."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gp_helpers import Array, gp_log_prob, gp_predict

SECONDS_A_CALL = 5e-6


@dataclass
class PlainRoute:
    covf: Callable
    x: Array
    y: Array

    def __call__(self, hypers: Array) -> PlainPosterior:
        return PlainPosterior(self, hypers)

    def cost(self, hypers: Array) -> float:
        return SECONDS_A_CALL * len(self.y) ** 2


@dataclass
class PlainPosterior:
    route: PlainRoute
    hypers: Array

    @cached_property
    def log_prob(self) -> float:
        return gp_log_prob(self.route.x, self.route.y, self.route.covf, self.hypers)

    def predict(self, x: Array) -> Array:
        return gp_predict(self.route.x, self.route.y, x, self.route.covf, self.hypers)


def count_hypers(covf: Callable, x: Array) -> int:
    """How many hyperparameters covf reads: p + 2 if it takes them, less any that it ignores."""
    usual = x.shape[1] + 2

    def values(hypers: Array) -> list[float]:
        return [float(covf(x[0], other, hypers)) for other in x[:10]]

    for count in usual, *range(1, 4 * usual):
        with suppress(IndexError, ValueError):
            start = np.linspace(0.7, 1.3, count) * np.r_[1, 1, np.full(count, x.std())][:count]
            base, moves = values(start), 1 + 0.1 * np.eye(count)
            read = [place for place in range(count) if values(start * moves[place]) != base]
            return 1 + max(read, default=0)
    raise ValueError(
        "covf(x1, x2, hypers) fails for every number of hypers: pass hypers= to see why"
    )
