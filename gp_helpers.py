"""Gaussian process regression, with hyperparameters that maximise the data's probability.

The training responses y are jointly Gaussian, with mean zero and covariance C = K + sigma^2 I,
where K[i, k] = covf(x[i], x[k], hypers) and hypers = (sigma, eta, rho_1, ..., rho_p). The handout
prints sigma on that diagonal but defines it as a standard deviation, so it is squared here.

The two covariances and the three functions come first, and then a fourth for uncertainty. After
them are the algebra that they share, the search, and the checks on what they are given. R&W is
Rasmussen and Williams, Gaussian Processes for Machine Learning (2006).

A covf that has a `given` method, as gp_report.accelerated(covf) does, brings its own algebra.
"""

from collections.abc import Callable, Iterator
from functools import partial
from numbers import Real
from typing import NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import LinAlgError, cho_solve, cholesky, eigvalsh, solve_triangular
from scipy.optimize import minimize

type Array = NDArray[np.float64]
type Covf = Callable[[Array, Array, Array], ArrayLike]
type Objective = Callable[[Array], tuple[float, Array]]  # hypers -> log probability, gradient

INTERCEPT_SD = 10.0  # the handout's prior for the function's overall level
FLOOR = 0.01  # the handout's least value for a hyperparameter


# The two covariances


def additive_cov(x1: Array, x2: Array, hypers: Array) -> Array:
    """10^2 + eta^2 sum_j exp(-((x1_j - x2_j) / rho_j)^2)"""
    _, eta, *rhos = hypers
    return INTERCEPT_SD**2 + eta**2 * sum(np.exp(-(d**2)) for d in _distances(x1, x2, rhos))


def non_additive_cov(x1: Array, x2: Array, hypers: Array) -> Array:
    """10^2 + eta^2 exp(-sum_j ((x1_j - x2_j) / rho_j)^2)"""
    _, eta, *rhos = hypers
    return INTERCEPT_SD**2 + eta**2 * np.exp(-sum(d**2 for d in _distances(x1, x2, rhos)))


# The three functions


def gp_log_prob(x_train: ArrayLike, y_train: ArrayLike, covf: Covf, hypers: ArrayLike) -> float:
    """log N(y | 0, C): the log probability density of y_train (n,), given x_train (n, p)."""
    x, y, hypers = _checked(x_train, y_train, covf, hypers)
    if hasattr(covf, "given"):
        return covf.given(x, y).log_prob(hypers)

    K = _covariances(x, x, covf, hypers)
    L = _cholesky_of_C(K, hypers)
    return _log_density(y, L)


def gp_predict(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike, covf: Covf, hypers: ArrayLike
) -> Array:
    """k' inv(C) y: the predictive means (m,) at x_test (m, p), from each case's covariances k."""
    x, y, hypers = _checked(x_train, y_train, covf, hypers)
    x_new = _checked_test(x_test, x_train)
    if hasattr(covf, "given"):
        return covf.given(x, y).predict(x_new, hypers)

    K = _covariances(x, x, covf, hypers)
    L = _cholesky_of_C(K, hypers)
    weights = cho_solve((L, True), y)  # inv(C) y
    means = [_covariances(block, x, covf, hypers) @ weights for block in _blocks(x_new)]
    return np.concatenate(means)


def gp_find_hypers(
    x_train: ArrayLike, y_train: ArrayLike, covf: Covf, initial_hypers: ArrayLike
) -> Array:
    """The hyperparameters at a local maximum of gp_log_prob.

    It climbs from initial_hypers. If that climb may have stalled, it climbs a second time, from a
    start on the data's own scale, and keeps the higher of the two peaks.
    """
    x, y, start = _checked(x_train, y_train, covf, initial_hypers, searching=True)
    objective = partial(_log_prob_and_gradient, x, y, covf)
    if hasattr(covf, "given"):
        objective = covf.given(x, y).log_prob_and_gradient

    peak = climb(objective, start)
    peak = _climb_again_if_stalled(objective, start, peak, x, y)
    return peak.hypers


# Uncertainty


def gp_posterior(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike, covf: Covf, hypers: ArrayLike
) -> tuple[Array, Array]:
    """The function's mean (m,) and covariance (m, m) at x_test (m, p), by R&W 2.23 and 2.24.

    A new response has sigma^2 more variance than the function has.
    """
    x, y, hypers = _checked(x_train, y_train, covf, hypers)
    x_new = _checked_test(x_test, x_train)
    _check_memory(len(x) + len(x_new), MOST_CASES, remedy="take fewer at a time")

    L = _cholesky_of_C(_covariances(x, x, covf, hypers), hypers)
    V = solve_triangular(L, _covariances(x, x_new, covf, hypers), lower=True)
    mean = V.T @ solve_triangular(L, y, lower=True)
    return mean, _covariances(x_new, x_new, covf, hypers) - V.T @ V


# The algebra

BUILT_IN = additive_cov, non_additive_cov
BLOCK_ROWS = 250  # test cases at a time, so that a million of them take little memory
RELATIVE_STEP = 1e-6  # for a finite difference: smaller loses digits, and larger meets curvature


def _distances(x1: Array, x2: Array, rhos: list[float]) -> Iterator[Array]:
    """Each (x1_j - x2_j) / rho_j: a number for two cases, a matrix for two sets of cases."""
    inputs1, inputs2 = np.atleast_1d(np.asarray(x1, float).T, np.asarray(x2, float).T)
    for a, b, rho in zip(inputs1, inputs2, rhos, strict=True):
        yield np.subtract.outer(a, b) / rho


def _covariances(x1: Array, x2: Array, covf: Covf, hypers: Array) -> Array:
    """The matrix (m, n) of covf between the rows of x1 (m, p) and of x2 (n, p)."""
    if covf in BUILT_IN:  # only these are known to take many cases at once
        return np.asarray(covf(x1, x2, hypers))
    return np.array([[covf(a, b, hypers) for b in x2] for a in x1], float)


def _cholesky_of_C(K: Array, hypers: Array) -> Array:
    """The lower triangle L for which L L' = C."""
    sigma = hypers[0]
    C = K + sigma**2 * np.eye(len(K))
    try:
        return cholesky(C, lower=True)
    except ValueError as error:
        message = f"covf is not a valid covariance at {hypers}, or sigma is too small"
        raise LinAlgError(message) from error


def _log_density(y: Array, L: Array) -> float:
    """-y' inv(C) y / 2 - log|C| / 2 - n log(2 pi) / 2, by R&W algorithm 2.1."""
    whitened = solve_triangular(L, y, lower=True)
    half_log_det = np.log(L.diagonal()).sum()
    return float(-whitened @ whitened / 2 - half_log_det - len(y) / 2 * np.log(2 * np.pi))


def _blocks(x: Array) -> list[Array]:
    return [x[first : first + BLOCK_ROWS] for first in range(0, len(x), BLOCK_ROWS)]


def _log_prob_and_gradient(x: Array, y: Array, covf: Covf, hypers: Array) -> tuple[float, Array]:
    """Each derivative is sum(W * dC) / 2, where W = weights weights' - inv(C) (R&W 5.9)."""
    K = _covariances(x, x, covf, hypers)
    L = _cholesky_of_C(K, hypers)
    weights = cho_solve((L, True), y)
    W = np.outer(weights, weights) - cho_solve((L, True), np.eye(len(y)))
    by_sigma = hypers[0] * W.trace()  # since dC = 2 sigma I
    by_the_rest = [np.sum(W * dK) / 2 for dK in _derivatives(x, covf, hypers, K)]
    return _log_density(y, L), np.array([by_sigma, *by_the_rest])


def _derivatives(x: Array, covf: Covf, hypers: Array, K: Array) -> Iterator[Array]:
    """dK / d eta, then each dK / d rho_j. Any other covf gets finite differences."""
    if covf in BUILT_IN:
        _, eta, *rhos = hypers
        varying = K - INTERCEPT_SD**2
        yield 2 / eta * varying
        for d, rho in zip(_distances(x, x, rhos), rhos, strict=True):
            term = eta**2 * np.exp(-(d**2)) if covf is additive_cov else varying
            yield 2 / rho * d**2 * term
    else:
        for step in np.diag(RELATIVE_STEP * hypers)[1:]:
            yield (_covariances(x, x, covf, hypers + step) - K) / step.sum()


# The search

TOLERANCE = 2.2e-9  # stop when a step gains this share of the log probability: SciPy's default
REMEMBERED_STEPS = 25  # from which L-BFGS learns the curvature: about all of a usual search
# The optimiser's first step has length 1. In these units that changes gamma by a tenth for sigma,
# which the data pin down best, and by more for eta and each rho.
SIGMA_UNIT, ETA_UNIT, RHO_UNIT = 0.1, 0.3, 0.2
LIFT = FLOOR / 10  # the slope by gamma is zero on the floor, so a start there is raised this much
FAR = 10  # a start that is this many times the data's scale, or as much below it, can stall


class Peak(NamedTuple):
    log_prob: float
    hypers: Array


def climb(objective: Objective, start: Array, tolerance: float = TOLERANCE) -> Peak:
    """One uphill search, in the handout's gamma = sqrt(hypers - FLOOR): the best point seen."""
    best = Peak(-np.inf, start)
    shares = [SIGMA_UNIT, ETA_UNIT] + [RHO_UNIT] * len(start)
    units = np.sqrt(start) * shares[: len(start)]

    def loss(position: Array) -> tuple[float, Array]:
        nonlocal best
        gamma = position * units
        hypers = gamma**2 + FLOOR
        try:
            log_prob, gradient = objective(hypers)
        except LinAlgError, MemoryError:  # a loss worse than the best makes the search step back
            return 2 * abs(best.log_prob) + 1, np.zeros_like(position)
        if log_prob > best.log_prob:
            best = Peak(log_prob, hypers)
        return -log_prob, -gradient * 2 * gamma * units

    gamma = np.sqrt(np.maximum(start - FLOOR, LIFT))
    options = {"ftol": tolerance, "maxcor": REMEMBERED_STEPS}
    minimize(loss, gamma / units, jac=True, method="L-BFGS-B", options=options)
    return best


def _climb_again_if_stalled(
    objective: Objective, start: Array, peak: Peak, x: Array, y: Array
) -> Peak:
    """Far from the data's scale the slope vanishes, and a climb ends on "it is all noise"."""
    sigma, eta, rhos = y.std() / 2, y.std(), np.resize(x.std(axis=0), len(start))
    second_start = np.maximum([sigma, eta, *rhos][: len(start)], 2 * FLOOR)
    log_prob_of_noise = -len(y) / 2 * np.log(2 * np.pi * np.e * (y.var() + FLOOR**2))
    ratios = np.maximum(start / second_start, second_start / start)
    if peak.log_prob < log_prob_of_noise or ratios.max() > FAR:
        second = climb(objective, second_start)
        if second.log_prob > peak.log_prob:
            peak = second
    if peak.log_prob == -np.inf:
        objective(start)  # no step could be taken: let the error that says why be seen
    return peak


# The checks

# Either many cases take about 13 GB: four whole matrices, or eight in a search.
MOST_CASES, MOST_CASES_IN_A_SEARCH, GIGABYTES = 20_000, 14_000, 13
TRIAL_CASES = 20  # on which a plain covf is tried
ROUNDING = 1e-7  # an eigenvalue can fall this far below zero, as a share of the largest covariance


def as_cases(x_train: ArrayLike, y_train: ArrayLike) -> tuple[Array, Array]:
    """Checked copies (n, p) and (n,) of the inputs and the responses."""
    x, y = _matrix(x_train, "x_train"), _matrix(y_train, "y_train")
    if y.shape != (len(x), 1):
        raise ValueError(f"y_train has shape {y.shape}: x_train needs {len(x)} rows, 1 column")
    return x, y[:, 0]


def _checked(
    x_train: ArrayLike, y_train: ArrayLike, covf: Covf, hypers: ArrayLike, searching: bool = False
) -> tuple[Array, Array, Array]:
    x, y = as_cases(x_train, y_train)
    name, least = ("initial_hypers", FLOOR) if searching else ("hypers", 0)
    hypers = _matrix(hypers, name).ravel()
    if hypers.min() < least:
        raise ValueError(f"{name} has {hypers.min():g}: none may be negative or below {least:g}")
    if not hasattr(covf, "given"):
        _check_memory(len(y), MOST_CASES_IN_A_SEARCH if searching else MOST_CASES)
        if covf in BUILT_IN:
            _check_rhos(hypers, inputs=x.shape[1])
        else:
            _check_plain_covf(x[:TRIAL_CASES], covf, hypers)
    _warn_of_scale(x, y)
    return x, y, hypers


def _checked_test(x_test: ArrayLike, x_train: ArrayLike) -> Array:
    test_names, train_names = (list(getattr(table, "columns", [])) for table in (x_test, x_train))
    if test_names != train_names and set(test_names) == set(train_names):
        raise ValueError("x_test has the columns of x_train in another order")
    x, inputs = _matrix(x_test, "x_test"), _matrix(x_train, "x_train").shape[1]
    if x.shape[1] != inputs:
        raise ValueError(f"x_test has {x.shape[1]} columns, but x_train has {inputs}")
    return x


def _matrix(values: ArrayLike, name: str) -> Array:
    try:
        numbers = np.array(values, float, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of numbers: {error}") from None
    rows = values if isinstance(values, list | tuple) else [values]
    if any(np.ma.is_masked(row) for row in rows):
        raise ValueError(f"{name} has masked values: leave those cases out, or fill them in")
    if numbers.size == 0 or numbers.ndim > 2:
        raise ValueError(f"{name} is empty or has over two dimensions: shape {numbers.shape}")
    places = np.argwhere(~np.isfinite(numbers))
    if len(places):
        raise ValueError(f"{name} has NaN or infinity, first at index {places[0]}")
    return numbers.reshape(len(numbers), -1)


def _check_memory(cases: int, most: int, remedy: str = "use gp_report.accelerated") -> None:
    if cases > most:
        needed = GIGABYTES * (cases / most) ** 2
        raise ValueError(f"{cases:,} cases would take {needed:,.0f} GB: {remedy}")


def _check_rhos(hypers: Array, inputs: int) -> None:
    if len(hypers) != inputs + 2:
        raise ValueError(f"hypers has {len(hypers)} values; {inputs} inputs need {inputs + 2}")
    if hypers[2:].min() <= 0:
        raise ValueError("hypers has a rho that is zero or negative")


def _check_plain_covf(x: Array, covf: Covf, hypers: Array) -> None:
    """A large sigma could hide an invalid covf, so this looks at K alone."""
    for case in x:
        value = covf(x[0], case, hypers)
        if not isinstance(np.asarray(value)[()], Real | np.bool):
            raise ValueError(f"covf must return one number for two cases, but returned {value!r}")
    K = _covariances(x, x, covf, hypers)
    symmetric = np.isfinite(K).all() and np.allclose(K, K.T)
    if not symmetric or eigvalsh(K).min() < -ROUNDING * np.abs(K).max():
        raise LinAlgError(f"covf is not a valid covariance at {hypers}")


def _warn_of_scale(x: Array, y: Array) -> None:
    """The handout's 10^2 and 0.01 suit only data of about unit size."""
    causes = []
    if abs(y.mean()) > max(5 * INTERCEPT_SD, 3 * y.std()):  # too far for the level, and for eta
        causes.append("y_train lies far outside the intercept's prior, 0 ± 10: standardise it")
    for name, columns in ("y_train", y[:, None]), ("x_train", x):
        spreads = (columns - columns[0]).std(axis=0)  # exactly zero for a constant
        if any(0 < spread < 2 * FLOOR for spread in spreads):
            causes.append(f"{name} varies too little for the floor of {FLOOR}: rescale it")
    for cause in causes:
        warn(cause, skip_file_prefixes=(__file__.removesuffix(".py"),))
