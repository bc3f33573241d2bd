"""The built-in covariances as sums of Gaussian terms, the form that the quick routes need."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gp_helpers import Array, additive_cov, non_additive_cov

from .routes import Routes
from .terms import Term, checked, covariances


def _additive(p: int) -> list[Term]:
    return [Term(1, [j], [2 + j]) for j in range(p)]


def _non_additive(p: int) -> list[Term]:
    return [Term(1, [*range(p)], [*range(2, 2 + p)])]


def _combined(p: int) -> list[Term]:
    return [*_additive(p), Term(p + 2, [*range(p)], [*range(p + 3, 2 * p + 3)])]


@dataclass(frozen=True)
class Accelerated:
    """A covf that brings its own algebra to the three functions, through `given`."""

    terms: Callable[[int], list[Term]]  # from the number of inputs

    def __call__(self, x1: ArrayLike, x2: ArrayLike, hypers: ArrayLike) -> float:
        a, b = np.array([x1, x2], float).reshape(2, 1, -1)
        terms = self.terms(a.shape[1])
        return covariances(terms, a, b, checked(terms, hypers)).item()

    def given(self, x: Array, y: Array) -> Routes:
        return Routes(self.terms(x.shape[1]), x, y)


# An additive part, plus a non-additive part with its own eta and rhos. The hyperparameters are
# (sigma, eta, rho_1..rho_p, eta', rho'_1..rho'_p).
combined_cov = Accelerated(_combined)


def accelerated(covf: Callable) -> Accelerated:
    """The same model as a built-in covf, in time and memory linear in the number of cases."""
    if isinstance(covf, Accelerated):
        return covf
    if covf not in (additive_cov, non_additive_cov):
        raise ValueError("covf must be additive_cov, non_additive_cov or combined_cov")
    return Accelerated(_additive if covf is additive_cov else _non_additive)
