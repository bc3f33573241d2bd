"""Any plain covariance function, offered in the way that the quick routes are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gp_helpers import Array, _log_prob_and_gradient, gp_log_prob, gp_predict

SECONDS_A_CALL = 5e-6


@dataclass
class PlainRoute:
    covf: Callable
    x: Array
    y: Array

    def __call__(self, hypers: Array) -> PlainPosterior:
        return PlainPosterior(self, hypers)

    def log_prob_and_gradient(self, hypers: Array) -> tuple[float, Array]:
        return _log_prob_and_gradient(self.x, self.y, self.covf, hypers)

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
