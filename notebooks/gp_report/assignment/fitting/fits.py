"""A fitted Gaussian process that takes and gives the user's units."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gp_helpers import FLOOR, Array, additive_cov, climb, non_additive_cov

from ...sampling import sample_rows
from ..accelerated.covariances import accelerated
from ..accelerated.routes import AnyPosterior, Routes
from ..accelerated.terms import checked
from .plain import PlainRoute
from .scaling import Scaling
from .search import explore, from_ones

ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH = "additive GP", "non-additive GP", "spline", "true function"
COVARIANCES = {ADDITIVE: additive_cov, NON_ADDITIVE: non_additive_cov}
# Seconds that one step may cost: a whole matrix of about 3,000 cases, and of 500 while searching.
STEP_BUDGET, SEARCH_BUDGET = 0.6, 0.02


class Fit:
    """A model at given hyperparameters, which are in the units of `scaling`.

    It is the one that `name` stands for, unless a `covf` is given.
    """

    def __init__(
        self,
        name: str,
        x: Array,
        y: Array,
        hypers: ArrayLike,
        scaling: Scaling | None = None,
        covf: Callable | None = None,
    ) -> None:
        self.name, self.x, self.y, self.cov = name, x, y, covf or COVARIANCES[name]
        self.scaling = scaling or Scaling.none(x)
        self.scaled_hypers = np.array(hypers, float)
        self.units = np.full(len(self.scaled_hypers), self.scaling.y_scale)
        self.routes: Any = PlainRoute(self.cov, self.scaling.x(x), self.scaling.y(y))
        if self.cov in COVARIANCES.values() or hasattr(self.cov, "given"):
            self.routes = accelerated(self.cov).given(self.routes.x, self.routes.y)
            checked(self.routes.terms, hypers)
            for _, inputs, rhos in self.routes.terms:
                self.units[rhos] = self.scaling.x_scale[inputs]

    @property
    def hypers(self) -> Array:
        return self.scaled_hypers * self.units

    @property
    def on_floor(self) -> NDArray[np.bool_]:
        return self.scaled_hypers < 1.01 * FLOOR

    def at(self, hypers: Array) -> Fit:
        """The same model and cases at other hyperparameters, given in the user's units."""
        other = copy(self)  # which keeps what the routes have worked out about the cases
        other.scaled_hypers = hypers / self.units
        vars(other).pop("posterior", None)
        return other

    def from_ones(self) -> Fit:
        """The peak that gp_find_hypers reaches from all ones, on the scale of the fit."""
        found = from_ones(self.routes.x, self.routes.y, self.cov, len(self.units))
        return self.at(found * self.units)

    def climbed(self) -> Fit:
        """The peak that is uphill from here."""
        start = np.maximum(self.scaled_hypers, FLOOR)
        return self.at(climb(self.routes.log_prob_and_gradient, start).hypers * self.units)

    @cached_property
    def posterior(self) -> AnyPosterior:
        return self.routes(self.scaled_hypers)

    @property
    def log_prob(self) -> float:
        return self.posterior.log_prob - len(self.y) * np.log(self.scaling.y_scale)

    def predict(self, x: Array) -> Array:
        means = self.posterior.predict(self.scaling.x(x))
        return self.scaling.y_centre + self.scaling.y_scale * means

    def left_out(self) -> Array:
        """Each training case's prediction from the others."""
        return self.y - self.scaling.y_scale * self.posterior.left_out_errors()

    def mse(self, x: Array, y: Array) -> float:
        return float(np.mean((y - self.predict(x)) ** 2))

    def component(self, j: int, points: int = 200) -> tuple[Array, Array, Array]:
        """Values of input j, with its additive term's mean and standard deviation at each.

        The term is centred over the training cases, as its level is not identified.
        """
        column = self.x[:, j]
        values = np.linspace(column.min(), column.max(), points)
        x = np.tile(self.x[0], (points, 1))
        x[:, j] = values
        # Each case's weight in the average goes to the two values on either side of it.
        place = np.interp(column, values, np.arange(points))
        left = np.minimum(place.astype(int), points - 2)
        shares = np.r_[left + 1 - place, place - left] / len(column)
        weights = np.bincount(np.r_[left, left + 1], shares, points)
        mean = self.posterior.term_mean(j, self.scaling.x(x))
        V = self.posterior.term_covariance(j, self.scaling.x(x))
        variance = V.diagonal() - 2 * V @ weights + weights @ V @ weights
        scale = self.scaling.y_scale
        return values, scale * (mean - weights @ mean), scale * np.sqrt(variance.clip(0))


def fit_gp(
    name: str,
    x: Array,
    y: Array,
    scaling: Scaling,
    starts: Sequence[Array] = (),
    budget: float = np.inf,
) -> Fit:
    """The best of several starts, finished on all the cases or as many as the budgets allow.

    The last climb stops once it has cost `budget` seconds.
    """
    cov, u, v = accelerated(COVARIANCES[name]), scaling.x(x), scaling.y(y)

    def affordable(hypers: Array, step: float) -> Routes:
        count = len(y)
        while True:
            rows = sample_rows(len(y), count)
            routes = Routes(cov.terms(x.shape[1]), u[rows], v[rows], patience=10 * step)
            if routes.cost(hypers) <= step:
                return routes
            count = int(0.75 * count)

    start = explore(u, v, cov, starts)
    routes = affordable(start, SEARCH_BUDGET)
    # Costly searches stop once a step gains about a hundredth of a nat.
    ftol = 1e-2 / len(routes.y) if routes.cost(start) > SEARCH_BUDGET / 5 else 1e-9

    def objective(hypers: Array) -> tuple[float, Array]:
        nonlocal budget
        if budget < 0:
            raise MemoryError  # which ends the climb at its best point
        found = routes.log_prob_and_gradient(hypers)
        budget -= routes.cost(hypers)
        return found

    hypers = climb(objective, start, ftol).hypers
    rows = sample_rows(len(y), len(affordable(hypers, STEP_BUDGET).y))
    return Fit(name, x[rows], y[rows], hypers, scaling)
