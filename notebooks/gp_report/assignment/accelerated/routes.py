"""At each setting of the hyperparameters, the quicker of two exact routes."""

from functools import cached_property, partial

import numpy as np
from scipy.linalg import LinAlgError

from gp_helpers import Array

from .basis import level_for, products_at
from .dense import DensePosterior, packed_squares, too_large
from .low_rank import Features, LowRankPosterior
from .terms import Term, checked

MAX_RANK = 8_000  # three r by r matrices then take 1.5 GB
MAX_HALF_WIDTH = 250  # in units of rho; past this even one input's basis is slow to find
FEW_CASES = 4_000  # up to here, a whole matrix takes under a second

type AnyPosterior = DensePosterior | LowRankPosterior


class Routes:
    """Called with hyperparameters, conditions on the cases. Costs are rough times in seconds.

    They come from operation counts, never from a clock, so the same data take the same route.
    """

    def __init__(self, terms: list[Term], x: Array, y: Array, patience: float = np.inf) -> None:
        self.patience = patience  # a step that costs more is refused
        self.terms, self.x, self.y = terms, x, y
        low, high = np.array([[column.min(), column.max()] for column in x.T]).T
        self.centre, self.half_range = (low + high) / 2, (high - low) / 2
        n, per_pair = len(x), sum(3 + len(inputs) for _, inputs, _ in self.terms)
        dense_cost = 1.2e-11 * n**3 + 1e-9 * n**2 * (8 + per_pair / 2)
        self.dense_cost = np.inf if too_large(*x.shape) else dense_cost

    def __call__(self, hypers: Array) -> AnyPosterior:
        features, cost = self._plan(checked(self.terms, hypers))
        if cost > self.patience:
            raise MemoryError(f"{len(self.x):,} cases take too long at hypers {hypers}")
        if features is None:
            return self._dense(hypers)
        if len(self.x) > FEW_CASES:
            return LowRankPosterior(self.x, self.y, features, dense=None)
        dense = partial(self._dense, hypers)
        try:
            posterior = LowRankPosterior(self.x, self.y, features, dense)
        except LinAlgError:
            return dense()
        # When sigma is tiny beside eta, rounding alone parts the routes: give the dense answer.
        allowed = max(1e-4, 1e-6 * abs(posterior.log_prob))
        return posterior if posterior.rounding_in_log_prob() < allowed else dense()

    def log_prob(self, hypers: Array) -> float:
        return self(hypers).log_prob

    def log_prob_and_gradient(self, hypers: Array) -> tuple[float, Array]:
        posterior = self(hypers)
        return posterior.log_prob, posterior.gradient

    def predict(self, x_test: Array, hypers: Array) -> Array:
        return self(hypers).predict(x_test)

    def cost(self, hypers: Array) -> float:
        """About how long one step of a search takes here; infinite if no route fits in memory."""
        return self._plan(hypers)[1]

    @cached_property
    def _squares(self) -> Array:
        return packed_squares(self.x)

    def _dense(self, hypers: Array) -> DensePosterior:
        if reason := too_large(*self.x.shape):
            raise MemoryError(
                f"{reason} as a whole matrix, and at hypers {hypers} no low-rank route is exact: "
                "sigma is zero, a rho is too short, or too many inputs interact"
            )
        return DensePosterior(self.terms, self.x, self.y, self._squares, hypers)

    def _plan(self, hypers: Array) -> tuple[Features | None, float]:
        """The features, or None if the dense route is better, and the cost of the choice."""
        n, dense = len(self.x), (None, self.dense_cost)
        overhead = 1.2e-4 * (1 + sum(len(inputs) for _, inputs, _ in self.terms))
        if overhead > self.dense_cost or hypers[0] == 0:
            return dense
        parts, bumps, rotation = [], 0, 0
        for term in self.terms:
            eta, inputs, rhos = term
            widths = self.half_range[inputs] / hypers[rhos]
            if widths.max() > MAX_HALF_WIDTH or 2e-7 * widths.max() ** 3 > self.dense_cost:
                return dense
            # A dropped feature moves a mean by up to its strength times n (eta / sigma)^3.
            digits = 7 + np.log10(n) + 3 * np.log10(max(hypers[eta] / hypers[0], 1))
            levels = tuple(level_for(width) for width in widths)
            products = products_at(levels, int(digits) + 1, min(n, MAX_RANK))
            if products is None:
                return dense
            parts.append((term, products))
            for basis, count in zip(products.bases, products.counts, strict=True):
                bumps += len(basis.centres) + products.rank / 2
                rotation += len(basis.centres) * count
        features = Features(parts, self.centre, hypers)
        r = features.rank
        cost = overhead + 2e-9 * n * bumps + 1.5e-11 * (n * r**2 + r**3 + 2 * n * rotation)
        cost += 1e-8 * r**2
        return (features, cost) if r <= MAX_RANK and cost < self.dense_cost else dense
