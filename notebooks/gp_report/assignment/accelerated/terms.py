"""10^2 plus terms eta^2 exp(-sum_j ((x1_j - x2_j) / rho_j)^2), each over some of the inputs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from gp_helpers import INTERCEPT_SD, Array


class Term(NamedTuple):
    eta: int  # its place in hypers
    inputs: list[int]
    rhos: list[int]  # their places in hypers


def checked(terms: list[Term], hypers: ArrayLike) -> Array:
    """hypers as an array, if they suit these terms."""
    hypers, count, p = np.asarray(hypers, float), terms[-1].rhos[-1] + 1, terms[-1].inputs[-1] + 1
    if len(hypers) != count:
        raise ValueError(f"hypers has {len(hypers)} values; {p} inputs need {count}")
    if min(hypers[rho] for term in terms for rho in term.rhos) <= 0:
        raise ValueError("hypers has a rho that is zero or negative")
    return hypers


def covariances(
    terms: list[Term], a: Array, b: Array, hypers: Array, intercept_sd: float = INTERCEPT_SD
) -> Array:
    """Covariances (m, n) between the rows of a (m, p) and the rows of b (n, p)."""
    K = np.full((len(a), len(b)), intercept_sd**2)
    a, b = a - b[0], b - b[0]  # so that a large offset costs no digits in the division
    for eta, inputs, rhos in terms:
        squares = cdist(a[:, inputs] / hypers[rhos], b[:, inputs] / hypers[rhos], "sqeuclidean")
        K += hypers[eta] ** 2 * exp_in_place(np.negative(squares, out=squares))
    return K


def means(terms: list[Term], x_test: Array, x: Array, weights: Array, hypers: Array) -> Array:
    """Predictive means (R&W 2.25), a block at a time to bound the memory."""
    rows = 1 + 50_000 // len(x)
    blocks = (
        covariances(terms, x_test[i : i + rows], x, hypers) for i in range(0, len(x_test), rows)
    )
    return np.concatenate([np.einsum("mn,n", K, weights) for K in blocks])


def exp_in_place(exponent: Array) -> Array:
    """exp is ten times slower where it underflows, so stop short of that."""
    return np.exp(exponent if exponent.min() > -300 else exponent.clip(-300), out=exponent)
