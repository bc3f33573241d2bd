"""Gaussian process regression, with hyperparameters that maximise the data's probability.

The training responses are jointly Gaussian, with mean zero and covariance

    C[i, k] = covf(x[i], x[k], hypers) + (sigma^2 if i == k else 0)

where hypers = (sigma, eta, rho_1, ..., rho_p). The handout prints sigma in the last term but
defines it as a standard deviation, so it is squared here. Only training cases get that term.
R&W is Rasmussen and Williams, Gaussian Processes for Machine Learning (2006).
"""

import warnings
from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import LinAlgError, blas, eigvalsh, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]
Covf = Callable[[Array, Array, Array], float]
Term = tuple[int, list[int], list[int]]  # eta's place in hypers, the inputs, their rhos' places
Slopes = Callable[[Array], Array]  # see Covariance.triangle
Conditioner = Callable[[Array], "Posterior"]  # hypers -> the model given the training cases

INTERCEPT_SD = 10.0  # prior standard deviation of the function's overall level
FLOOR = 0.01  # the search keeps every hyperparameter at or above this
MAX_CASES, MAX_BYTES = 20_000, 12e9


def gp_predict(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike, covf: Covf, hypers: ArrayLike
) -> Array:
    """Predictive means (m,) at x_test (m, p), given x_train (n, p) and y_train (n,)."""
    x_test = as_inputs(x_test, "x_test", like=x_train)
    x, y, cov, hypers = _checked(x_train, y_train, covf, hypers, "hypers")
    return cov.given(x, y)(hypers).predict(x_test)


def gp_log_prob(x_train: ArrayLike, y_train: ArrayLike, covf: Covf, hypers: ArrayLike) -> float:
    """Log probability density of y_train (n,), given x_train (n, p)."""
    x, y, cov, hypers = _checked(x_train, y_train, covf, hypers, "hypers")
    return cov.given(x, y)(hypers).log_prob


def gp_find_hypers(
    x_train: ArrayLike, y_train: ArrayLike, covf: Covf, initial_hypers: ArrayLike
) -> Array:
    """The hyperparameters at a local maximum of gp_log_prob, searching from initial_hypers."""
    x, y, cov, start = _checked(x_train, y_train, covf, initial_hypers, "initial_hypers", FLOOR)
    posterior_at = cov.given(x, y)
    log_prob, hypers = climb(posterior_at, start)

    # Far from the data's scale the slope vanishes, and the search stalls on "it is all noise".
    sizes = np.r_[y.std() / 2, y.std(), np.resize(x.std(0), len(start))]
    scaled = np.maximum(sizes[: len(start)], 2 * FLOOR)
    all_noise = -len(y) / 2 * np.log(2 * np.pi * np.e * (y.var() + FLOOR**2))
    if log_prob < all_noise or np.abs(np.log10(start / scaled)).max() > 1:
        second = climb(posterior_at, scaled)
        log_prob, hypers = second if second[0] > log_prob else (log_prob, hypers)
    if log_prob == -np.inf:
        posterior_at(start)  # every step failed: raise the first one's error
    return hypers


def climb(posterior_at: Conditioner, start: Array, ftol: float = 2.2e-9) -> tuple[float, Array]:
    """One uphill search in gamma = sqrt(hypers - FLOOR): the best (log_prob, hypers) seen."""
    best = -np.inf, start
    # The optimiser moves z = gamma / unit. Units are short where the data pin a value down.
    unit = np.sqrt(start) * np.r_[0.1, 0.3, [0.2] * len(start)][: len(start)]

    def loss(z: Array) -> tuple[float, Array]:
        nonlocal best
        hypers = (z * unit) ** 2 + FLOOR
        try:
            posterior = posterior_at(hypers)
        except (LinAlgError, MemoryError):  # report higher ground, so that the search steps back
            return min(2 * abs(best[0]) + 1, 1e300), np.zeros_like(z)
        if posterior.log_prob > best[0]:
            best = posterior.log_prob, hypers
        return -posterior.log_prob, -posterior.gradient * 2 * z * unit**2

    gamma = np.sqrt(np.where(start > FLOOR + 1e-6, start - FLOOR, FLOOR / 10))  # no slope at 0
    minimize(loss, gamma / unit, jac=True, method="L-BFGS-B", options={"ftol": ftol, "maxcor": 25})
    return best


class Posterior:
    """The model, conditioned on training cases (R&W algorithm 2.1)."""

    def __init__(self, cov: "Covariance", x: Array, y: Array, pairs: Array, hypers: Array) -> None:
        self.cov, self.x, self.y, self.hypers, n = cov, x, y, hypers, len(y)
        C, self.slopes = cov.triangle(pairs, hypers)
        C[diagonal(n)] += hypers[0] ** 2
        self.cholesky, failed = lapack.dpftrf(n, C, overwrite_a=True)
        if failed or not np.isfinite(self.cholesky[diagonal(n)]).all():
            raise LinAlgError(f"covf is not a valid covariance at {hypers}, or sigma is too small")
        self.weights = self.solve(y[:, None])[:, 0]
        log_det = 2 * np.log(self.cholesky[diagonal(n)]).sum()
        self.log_prob = -float((y * self.weights).sum() + log_det + n * np.log(2 * np.pi)) / 2

    def solve(self, columns: Array) -> Array:
        """inv(C) @ columns, without forming the inverse."""
        return lapack.dpftrs(len(self.y), self.cholesky, columns)[0]

    @cached_property
    def gradient(self) -> Array:
        """d log_prob / d hypers = sum(W * dC) / 2 with W = weights weights' - inv(C) (R&W 5.9)."""
        n = len(self.y)
        inverse = lapack.dpftri(n, self.cholesky)[0]
        W = lapack.dsfrk(n, 1, 1.0, self.weights[:, None], -1.0, inverse, overwrite_c=True)
        W[diagonal(n)] /= 2  # now a sum over the triangle is half the sum over the matrix
        return np.append(2 * self.hypers[0] * W[diagonal(n)].sum(), self.slopes(W))

    def predict(self, x_test: Array) -> Array:
        """Predictive means (R&W 2.25), a block at a time to bound the memory."""
        rows = 1 + 50_000 // len(self.x)
        blocks = (x_test[i : i + rows] for i in range(0, len(x_test), rows))
        covariances = (self.cov.matrix(block, self.x, self.hypers) for block in blocks)
        return np.concatenate([np.einsum("mn,n", K, self.weights) for K in covariances])


class Covariance:
    """A plain covf, called pair by pair. Subclasses replace the steps that they can do faster."""

    def __init__(self, covf: Covf) -> None:
        self.covf = covf

    def given(self, x: Array, y: Array) -> Conditioner:
        if reason := too_large(*x.shape):
            raise ValueError(f"x_train: {reason}. Pass gp_report.accelerated(covf) as covf")
        return partial(Posterior, self, x, y, self.pairs(x))

    def check(self, hypers: ArrayLike, p: int, name: str) -> Array:
        """hypers as an array, if they suit p inputs."""
        return _numbers(hypers, name).ravel()

    def matrix(self, a: Array, b: Array, hypers: Array) -> Array:
        """Covariances (m, n) between the rows of a (m, p) and the rows of b (n, p)."""
        return np.array([[self.covf(u, v, hypers) for v in b] for u in a], float)

    def pairs(self, x: Array) -> Array:
        """Whatever `triangle` needs to know about the cases. A search works it out once."""
        return x

    def triangle(self, pairs: Array, hypers: Array) -> tuple[Array, Slopes]:
        """The cases' packed covariances K, and W -> d sum(W * K) / d hypers[1:], for one use."""
        K = self.matrix(pairs[:20], pairs[:20], hypers)  # noise could hide an invalid covf
        if not np.allclose(K, K.T) or eigvalsh(K)[0] < -1e-7 * np.abs(K).max():
            raise LinAlgError(f"covf is not a valid covariance (symmetric, definite) at {hypers}")

        def packed(h: Array) -> Array:
            K, cases = np.zeros((len(pairs), len(pairs))), list(pairs)
            for i, case in enumerate(cases):
                K[i, : i + 1] = [self.covf(case, other, h) for other in cases[: i + 1]]
            return pack(K)

        K, steps = packed(hypers), np.diag(1e-6 * hypers)[1:]  # for forward differences
        return K.copy(), lambda W: np.array([W @ (packed(hypers + s) - K) / s.sum() for s in steps])


class GaussianTerms(Covariance):
    """10^2 plus terms eta^2 exp(-sum_j ((x1_j - x2_j) / rho_j)^2), each over some of the inputs."""

    def __init__(self, terms: Callable[[int], list[Term]]) -> None:
        self.terms = terms  # from the number of inputs

    def __call__(self, x1: ArrayLike, x2: ArrayLike, hypers: ArrayLike) -> float:
        gaps = np.subtract(*np.array([x1, x2], float).reshape(2, -1))
        h, total = self.check(hypers, len(gaps), "hypers"), INTERCEPT_SD**2
        for eta, inputs, rhos in self.terms(len(gaps)):
            total += h[eta] ** 2 * np.exp(-((gaps[inputs] / h[rhos]) ** 2).sum())
        return float(total)

    def check(self, hypers: ArrayLike, p: int, name: str) -> Array:
        hypers, count = super().check(hypers, p, name), self.terms(p)[-1][2][-1] + 1
        if len(hypers) != count:
            raise ValueError(f"{name} has {len(hypers)} values, but {p} inputs need {count}")
        if min(hypers[rho] for _, _, rhos in self.terms(p) for rho in rhos) <= 0:
            raise ValueError(f"{name} has a rho that is zero or negative")
        return hypers

    def matrix(self, a: Array, b: Array, hypers: Array) -> Array:
        K = np.full((len(a), len(b)), INTERCEPT_SD**2)
        a, b = a - b[0], b - b[0]  # so that a large offset costs no digits in the division
        for eta, inputs, rhos in self.terms(a.shape[1]):
            squares = cdist(a[:, inputs] / hypers[rhos], b[:, inputs] / hypers[rhos], "sqeuclidean")
            K += hypers[eta] ** 2 * _exp(np.negative(squares, out=squares))
        return K

    def pairs(self, x: Array) -> Array:
        """Squared differences (p, pairs) along each input."""
        return np.array([pack(cdist(column, column, "sqeuclidean")) for column in x.T[:, :, None]])

    def triangle(self, pairs: Array, hypers: Array) -> tuple[Array, Slopes]:
        # SciPy's BLAS, not NumPy's `@`: each has a thread pool, and the two would fight.
        K, terms = np.full(pairs.shape[1], INTERCEPT_SD**2), []
        for eta, inputs, rhos in self.terms(len(pairs)):
            squares = pairs[inputs[0] : inputs[-1] + 1].T
            bell = _exp(blas.dgemv(-1.0, squares, hypers[rhos] ** -2))
            K = blas.daxpy(bell, K, a=hypers[eta] ** 2)
            terms.append((eta, rhos, squares, bell))

        def slopes(W: Array) -> Array:
            total = np.zeros(len(hypers))
            for eta, rhos, squares, bell in terms:
                M = np.multiply(W, bell, out=bell)  # fresh memory would cost more than the sum
                total[eta] += 2 * hypers[eta] * M.sum()
                by_rho = blas.dgemv(2 * hypers[eta] ** 2, squares, M, trans=True)
                total[rhos] += by_rho / hypers[rhos] ** 3
            return total[1:]

        return K, slopes


# 10^2 + eta^2 sum_j exp(-((x1_j - x2_j) / rho_j)^2): one term for each input.
additive_cov = GaussianTerms(lambda p: [(1, [j], [2 + j]) for j in range(p)])
# 10^2 + eta^2 exp(-sum_j ((x1_j - x2_j) / rho_j)^2): one term over all the inputs.
non_additive_cov = GaussianTerms(lambda p: [(1, [*range(p)], [*range(2, 2 + p)])])


def _exp(exponent: Array) -> Array:
    """exp in place. It is ten times slower where it underflows, so stop short of that."""
    return np.exp(exponent if exponent.min() > -300 else exponent.clip(-300), out=exponent)


def pack(symmetric: Array) -> Array:
    """The lower triangle as a vector, in LAPACK's packed order: half the memory and the work."""
    return lapack.dtrttf(symmetric.T)[0]


@lru_cache
def diagonal(n: int) -> NDArray[np.intp]:
    """Where `pack` puts the diagonal of an n by n matrix."""
    packed = pack(np.diag(np.arange(1.0, n + 1)))
    places = np.flatnonzero(packed)
    return places[packed[places].argsort()]


def too_large(n: int, p: int) -> str:
    """Why n cases of p inputs are too many for whole matrices; empty if they are not."""
    needed = 4 * n**2 * (2 * p + 2)
    fits = n <= MAX_CASES and needed <= MAX_BYTES
    return "" if fits else f"{n:,} cases would take {needed / 1e9:,.0f} GB of memory"


def as_inputs(x: ArrayLike, name: str, like: ArrayLike | None = None) -> Array:
    """A checked float64 copy (n, p) of x, with the same columns as `like`."""
    inputs = _numbers(x, name)
    inputs = inputs.reshape(len(inputs), -1)
    if like is not None:
        p = as_inputs(like, "x_train").shape[1]
        if inputs.shape[1] != p:
            raise ValueError(f"{name} has {inputs.shape[1]} columns, but x_train has {p}")
        ours, theirs = (list(getattr(table, "columns", [])) for table in (x, like))
        if ours != theirs and set(ours) == set(theirs):
            raise ValueError(f"{name} has the columns of x_train in another order")
    return inputs


def as_cases(x: ArrayLike, y: ArrayLike, suffix: str = "_train") -> tuple[Array, Array]:
    """Checked float64 copies (n, p) and (n,) of inputs and responses."""
    x, y = as_inputs(x, "x" + suffix), as_inputs(y, "y" + suffix)
    if y.shape != (len(x), 1):
        raise ValueError(f"y{suffix} has shape {y.shape}: x{suffix} needs {len(x)} rows, 1 column")
    return x, y[:, 0]


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        numbers = np.array(values, float, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of numbers: {error}") from None
    if numbers.size == 0 or numbers.ndim > 2:
        raise ValueError(f"{name} is empty or has over two dimensions: shape {numbers.shape}")
    if not (finite := np.isfinite(numbers)).all():
        raise ValueError(f"{name} has NaN or infinity, first at index {np.argwhere(~finite)[0]}")
    return numbers


def _checked(
    x: ArrayLike, y: ArrayLike, covf: Covf, hypers: ArrayLike, name: str, least: float = 0
) -> tuple[Array, Array, Covariance, Array]:
    x, y = as_cases(x, y)
    cov = covf if isinstance(covf, Covariance) else Covariance(covf)
    hypers = cov.check(hypers, x.shape[1], name)
    if hypers.min() < least:
        raise ValueError(f"{name} has {hypers.min():g}: none may be negative or below {least:g}")
    warn = partial(warnings.warn, stacklevel=3)
    if abs(y.mean()) > max(5 * INTERCEPT_SD, 3 * y.std()):
        warn(f"y_train is near {y.mean():.3g}, far outside the intercept's prior: standardise it")
    for data, spreads in ("y_train", [(y - y[0]).std()]), ("x_train", (x - x[0]).std(0)):
        if any(0 < spread < 2 * FLOOR for spread in spreads):
            warn(f"{data} varies too little for the hyperparameters' floor of {FLOOR}: rescale it")
    return x, y, cov, hypers
