"""A fitted Gaussian process that takes and gives the user's units."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gp_helpers import FLOOR, Array, additive_cov, climb, non_additive_cov

from ..engine.covariances import accelerated, combined_cov
from ..engine.routes import AnyPosterior, Routes
from ..engine.terms import checked
from .scaling import Scaling
from .search import explore, sample_rows

ADDITIVE, NON_ADDITIVE, COMBINED, SPLINE = "additive GP", "non-additive GP", "combined GP", "spline"
TRUTH = "true function"
COVARIANCES: dict[str, Callable] = {
    ADDITIVE: additive_cov,
    NON_ADDITIVE: non_additive_cov,
    COMBINED: combined_cov,
}


def step_budget(n: int) -> float:
    """Seconds that a step may cost: about 3,000 cases as a whole matrix, more for huge tables."""
    return max(0.6, 6e-6 * n)


class Fit:
    """The named model at given hyperparameters, which are in the units of `scaling`."""

    def __init__(
        self, name: str, x: Array, y: Array, hypers: ArrayLike, scaling: Scaling | None = None
    ) -> None:
        self.name, self.x, self.y, self.cov = name, x, y, COVARIANCES[name]
        self.scaling = scaling or Scaling.none(x)
        self.routes = accelerated(self.cov).given(self.scaling.x(x), self.scaling.y(y))
        self.scaled_hypers = checked(self.routes.terms, hypers)
        self.units = np.full(len(self.scaled_hypers), self.scaling.y_scale)
        for _, inputs, rhos in self.routes.terms:
            self.units[rhos] = self.scaling.x_scale[inputs]
        self.hypers = self.scaled_hypers * self.units
        self.on_floor = self.scaled_hypers < 1.01 * FLOOR

    def at(self, hypers: Array) -> "Fit":
        """The same model and cases at other hyperparameters, given in the user's units."""
        other = Fit(self.name, self.x, self.y, hypers / self.units, self.scaling)
        other.routes = self.routes  # keep what it has worked out about the cases
        return other

    @cached_property
    def posterior(self) -> AnyPosterior:
        return self.routes(self.scaled_hypers)

    @property
    def log_prob(self) -> float:
        return self.posterior.log_prob - len(self.y) * np.log(self.scaling.y_scale)

    def labels(self, inputs: Sequence[str], ascii: bool = False) -> list[str]:
        """A name for each hyperparameter. "joint" marks the combined model's second part."""
        sigma, eta, rho, space = ("sigma", "eta", "rho", "_") if ascii else ("σ", "η", "ρ", " ")
        labels = [sigma] * len(self.hypers)
        for place, columns, rhos in self.routes.terms:
            part = [] if place == 1 else ["joint"]
            labels[place] = space.join([*part, eta])
            for column, rho_place in zip(columns, rhos, strict=True):
                labels[rho_place] = space.join([*part, rho, inputs[column]])
        return labels

    def predict(self, x: Array) -> Array:
        means = self.posterior.predict(self.scaling.x(x))
        return self.scaling.y_centre + self.scaling.y_scale * means

    def sd(self, x: Array) -> Array:
        """Predictive standard deviations of new responses at x, noise included."""
        variances = self._by_blocks(self.posterior.variance, x).clip(0)
        return self.scaling.y_scale * np.sqrt(variances + self.scaled_hypers[0] ** 2)

    def last_term(self, x: Array) -> Array:
        """The posterior mean of the last term: in the combined model, the non-additive part."""
        means = self._by_blocks(lambda block: self.posterior.term_mean(-1, block), x)
        return self.scaling.y_scale * means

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

    @cached_property
    def loo_residuals(self) -> Array:
        """Each response less its prediction from the other cases (R&W 5.12)."""
        return self.scaling.y_scale * self.posterior.weights / self.posterior.inverse_diagonal()

    def _by_blocks(self, function: Callable[[Array], Array], x: Array) -> Array:
        blocks = np.array_split(self.scaling.x(x), 1 + len(x) // 1000)
        return np.concatenate([function(block) for block in blocks])


def fit_gp(name: str, x: Array, y: Array, scaling: Scaling, starts: Sequence[Array] = ()) -> Fit:
    """The best of several starts, finished on all the cases or as many as the budget allows."""
    cov, u, v = COVARIANCES[name], scaling.x(x), scaling.y(y)
    start, budget, count = explore(u, v, cov, starts), step_budget(len(y)), len(y)
    while True:
        rows = sample_rows(len(y), count)
        routes = Routes(accelerated(cov).terms(x.shape[1]), u[rows], v[rows], patience=4 * budget)
        if routes.cost(start) <= budget:
            break
        count = int(0.75 * count)
    # Costly searches stop once a step gains about a hundredth of a nat.
    ftol = 1e-2 / count if routes.cost(start) > 0.02 else 1e-9
    return Fit(name, x[rows], y[rows], climb(routes.log_prob_and_gradient, start, ftol)[1], scaling)


def combined_starts(additive: Array, non_additive: Array) -> list[Array]:
    """Each simpler fit to standardised data, with a little of what it lacks."""
    p = len(additive) - 2
    return [
        np.r_[additive, 0.2, np.full(p, 1.5 * np.sqrt(p))],
        np.r_[non_additive[0], 0.2, additive[2:], non_additive[1:]],
        np.r_[non_additive[0], additive[1:], non_additive[1] / 3, non_additive[2:]],
    ]


def fit_gps(x: Array, y: Array) -> Iterator[Fit]:
    """The three models in turn, standardised on these cases. With one input they are all one."""
    scaling = Scaling.standard(x, y)
    yield (additive := fit_gp(ADDITIVE, x, y, scaling))
    if x.shape[1] > 1:
        yield (non_additive := fit_gp(NON_ADDITIVE, x, y, scaling))
        starts = combined_starts(additive.scaled_hypers, non_additive.scaled_hypers)
        yield fit_gp(COMBINED, x, y, scaling, starts)
