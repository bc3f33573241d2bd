"""Gaussian process regression, with hyperparameters that maximise the data's probability.

The training responses y are jointly Gaussian, with mean zero and covariance C = K + sigma^2 I,
where K[i, k] = covf(x[i], x[k], hypers) and hypers = (sigma, eta, rho_1, ..., rho_p). The handout
prints sigma on that diagonal but defines it as a standard deviation, so it is squared here.
R&W is Rasmussen and Williams, Gaussian Processes for Machine Learning (2006).

A covf that has a `given` method, as gp_report.accelerated(covf) does, brings its own algebra.
"""

from collections.abc import Callable, Iterator
from functools import partial
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import LinAlgError, cho_solve, eigvalsh, lapack
from scipy.optimize import minimize

type Array = NDArray[np.float64]
type Covf = Callable[[Array, Array, Array], ArrayLike]
FLOOR = 0.01  # the search keeps every hyperparameter at or above this


def additive_cov(x1: Array, x2: Array, hypers: Array) -> Array:
    """10^2 + eta^2 sum_j exp(-((x1_j - x2_j) / rho_j)^2)"""
    return 10**2 + hypers[1] ** 2 * sum(np.exp(-square) for square in _squares(x1, x2, hypers))


def non_additive_cov(x1: Array, x2: Array, hypers: Array) -> Array:
    """10^2 + eta^2 exp(-sum_j ((x1_j - x2_j) / rho_j)^2)"""
    return 10**2 + hypers[1] ** 2 * np.exp(-sum(_squares(x1, x2, hypers)))


def _squares(x1: Array, x2: Array, hypers: Array) -> Iterator[Array]:
    """Each ((x1_j - x2_j) / rho_j)^2: a number for two cases, a matrix for two sets of cases."""
    x1, x2 = np.atleast_1d(np.asarray(x1, float).T, np.asarray(x2, float).T)
    if len(hypers) != len(x1) + 2:
        raise ValueError(f"hypers has {len(hypers)} values; {len(x1)} inputs need {len(x1) + 2}")
    if min(hypers[2:]) <= 0:
        raise ValueError("hypers has a rho that is zero or negative")
    for a, b, rho in zip(x1, x2, hypers[2:], strict=True):
        yield (np.subtract.outer(a, b) / rho) ** 2


def _covariances(x1: Array, x2: Array, covf: Covf, hypers: Array) -> Array:
    """The matrix (m, n) of covf between the rows of x1 (m, p) and of x2 (n, p)."""
    if covf in (additive_cov, non_additive_cov):  # only these are known to take many cases at once
        return np.asarray(covf(x1, x2, hypers))
    return np.array([[covf(a, b, hypers) for b in x2] for a in x1], float)


def _condition(x: Array, y: Array, covf: Covf, hypers: Array) -> tuple[float, Array, Array, Array]:
    """log p(y), the weights inv(C) y, K, and C's Cholesky factor L (R&W algorithm 2.1)."""
    if (n := len(y)) > 20_000:
        raise ValueError(f"{n:,} cases would take {n**2 / 3e7:,.0f} GB: use gp_report.accelerated")
    K = _covariances(x, x, covf, hypers)
    L, failed = lapack.dpotrf(K + hypers[0] ** 2 * np.eye(n), lower=True)
    if not failed and covf not in (additive_cov, non_additive_cov):
        few = K[:20, :20]  # a large sigma could hide an invalid covf, so check some of K alone
        failed = not np.allclose(few, few.T) or eigvalsh(few)[0] < -1e-7 * np.abs(few).max()
    if failed or not np.isfinite(L.diagonal()).all():
        raise LinAlgError(f"covf is not a valid covariance at {hypers}, or sigma is too small")
    weights = cho_solve((L, True), y, check_finite=False)
    log_prob = -(y @ weights) / 2 - np.log(L.diagonal()).sum() - n / 2 * np.log(2 * np.pi)
    return float(log_prob), weights, K, L


def gp_log_prob(x_train: ArrayLike, y_train: ArrayLike, covf: Covf, hypers: ArrayLike) -> float:
    """Log probability density of y_train (n,), given x_train (n, p)."""
    x, y, hypers = _checked(x_train, y_train, hypers, "hypers")
    if hasattr(covf, "given"):
        return covf.given(x, y).log_prob(hypers)
    return _condition(x, y, covf, hypers)[0]


def gp_predict(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike, covf: Covf, hypers: ArrayLike
) -> Array:
    """Predictive means (m,) at x_test (m, p): k' inv(C) y, for each case's covariances k."""
    x, y, hypers = _checked(x_train, y_train, hypers, "hypers")
    ours, theirs = (list(getattr(table, "columns", [])) for table in (x_train, x_test))
    if ours != theirs and set(ours) == set(theirs):
        raise ValueError("x_test has the columns of x_train in another order")
    if (test := _matrix(x_test, "x_test")).shape[1] != x.shape[1]:
        raise ValueError(f"x_test has {test.shape[1]} columns, but x_train has {x.shape[1]}")
    if hasattr(covf, "given"):
        return covf.given(x, y).predict(test, hypers)
    weights = _condition(x, y, covf, hypers)[1]
    blocks = np.array_split(test, 1 + len(test) * len(x) // 30_000)  # to bound the memory
    return np.concatenate([_covariances(b, x, covf, hypers) @ weights for b in blocks if len(b)])


def _log_prob_and_gradient(x: Array, y: Array, covf: Covf, hypers: Array) -> tuple[float, Array]:
    """Each derivative is sum(W * dC) / 2, where W = weights weights' - inv(C) (R&W 5.9)."""
    if (n := len(y)) > 14_000:  # eight matrices at once, where `_condition` has four
        raise ValueError(f"{n:,} cases would take {n**2 / 15e6:,.0f} GB: use gp_report.accelerated")
    log_prob, weights, K, L = _condition(x, y, covf, hypers)
    lower = lapack.dpotri(L, lower=True, overwrite_c=True)[0]  # inv(C), up to its diagonal
    W = np.outer(weights, weights) - (lower + lower.T - np.diag(lower.diagonal()))
    slopes = [np.einsum("ik,ik", W, dK) / 2 for dK in _derivatives(x, covf, hypers, K)]
    return log_prob, np.array([hypers[0] * W.trace(), *slopes])


def _derivatives(x: Array, covf: Covf, hypers: Array, K: Array) -> Iterator[Array]:
    """dK / d eta, then each dK / d rho_j. Any other covf gets finite differences."""
    if covf in (additive_cov, non_additive_cov):
        yield 2 / hypers[1] * (K - 10**2)
        for square, rho in zip(_squares(x, x, hypers), hypers[2:], strict=True):
            term = hypers[1] ** 2 * np.exp(-square) if covf is additive_cov else K - 10**2
            yield 2 / rho * square * term
    else:
        for step in np.diag(1e-6 * hypers)[1:]:
            yield (_covariances(x, x, covf, hypers + step) - K) / step.sum()


def gp_find_hypers(
    x_train: ArrayLike, y_train: ArrayLike, covf: Covf, initial_hypers: ArrayLike
) -> Array:
    """The hyperparameters at a local maximum of gp_log_prob, searching from initial_hypers."""
    x, y, start = _checked(x_train, y_train, initial_hypers, "initial_hypers", FLOOR)
    objective = partial(_log_prob_and_gradient, x, y, covf)
    if hasattr(covf, "given"):
        objective = covf.given(x, y).log_prob_and_gradient
    best = climb(objective, start)

    # Far from the data's scale the slope vanishes, and the search stalls on "it is all noise".
    spreads = np.r_[y.std() / 2, y.std(), np.resize(x.std(0), len(start))].clip(2 * FLOOR)
    all_noise = -len(y) / 2 * np.log(2 * np.pi * np.e * (y.var() + FLOOR**2))
    if best[0] < all_noise or np.abs(np.log10(start / spreads[: len(start)])).max() > 1:
        best = max(best, climb(objective, spreads[: len(start)]), key=lambda peak: peak[0])
    if best[0] == -np.inf:
        objective(start)  # every step failed: raise the first one's error
    return best[1]


def climb(objective: Callable, start: Array, ftol: float = 2.2e-9) -> tuple[float, Array]:
    """One uphill search in gamma = sqrt(hypers - FLOOR): the best (log_prob, hypers) seen."""
    best = -np.inf, start
    # The optimiser moves z = gamma / unit. Units are short where the data pin a value down.
    unit = np.sqrt(start) * np.r_[0.1, 0.3, [0.2] * len(start)][: len(start)]

    def loss(z: Array) -> tuple[float, Array]:
        nonlocal best
        hypers = (z * unit) ** 2 + FLOOR
        try:
            log_prob, gradient = objective(hypers)
        except LinAlgError, MemoryError:  # report a worse loss, so that the search steps back
            return min(2 * abs(best[0]) + 1, 1e300), np.zeros_like(z)
        best = (log_prob, hypers) if log_prob > best[0] else best
        return -log_prob, -gradient * 2 * z * unit**2

    gamma = np.sqrt(np.where(start > FLOOR + 1e-6, start - FLOOR, FLOOR / 10))  # no slope at 0
    minimize(loss, gamma / unit, jac=True, method="L-BFGS-B", options={"ftol": ftol, "maxcor": 25})
    return best


def as_cases(x_train: ArrayLike, y_train: ArrayLike) -> tuple[Array, Array]:
    """Checked copies (n, p) and (n,) of the inputs and the responses."""
    x, y = _matrix(x_train, "x_train"), _matrix(y_train, "y_train")
    if y.shape != (len(x), 1):
        raise ValueError(f"y_train has shape {y.shape}: x_train needs {len(x)} rows, 1 column")
    return x, y[:, 0]


def _matrix(values: ArrayLike, name: str) -> Array:
    try:
        numbers = np.array(values, float, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of numbers: {error}") from None
    if numbers.size == 0 or numbers.ndim > 2:
        raise ValueError(f"{name} is empty or has over two dimensions: shape {numbers.shape}")
    if not (finite := np.isfinite(numbers)).all():
        raise ValueError(f"{name} has NaN or infinity, first at index {np.argwhere(~finite)[0]}")
    return numbers.reshape(len(numbers), -1)


def _checked(
    x: ArrayLike, y: ArrayLike, hypers: ArrayLike, name: str, least: float = 0
) -> tuple[Array, Array, Array]:
    (x, y), hypers = as_cases(x, y), _matrix(hypers, name).ravel()
    if hypers.min() < least:
        raise ValueError(f"{name} has {hypers.min():g}: none may be negative or below {least:g}")
    if abs(y.mean()) > max(50, 3 * y.std()):
        warn("y_train lies far outside the intercept's prior, 0 ± 10: standardise it", stacklevel=3)
    for data, spreads in ("y_train", [(y - y[0]).std()]), ("x_train", (x - x[0]).std(0)):
        if any(0 < spread < 2 * FLOOR for spread in spreads):
            warn(f"{data} varies too little for the floor of {FLOOR}: rescale it", stacklevel=3)
    return x, y, hypers
