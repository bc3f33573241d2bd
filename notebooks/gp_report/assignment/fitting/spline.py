"""An additive piecewise-linear spline: our reconstruction of Assignment 3's model.

    f(x) = b + sum_j (b_j x_j + sum_k c_jk max(x_j - knot_jk, 0))

Each c_jk is a change of slope. The fit minimises squared error + sum_j penalty_j sum_k c_jk^2,
with each input's penalty chosen by restricted maximum likelihood (REML) on the training cases.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import make_interp_spline
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.optimize import minimize

from gp_helpers import Array, as_cases

from ..accelerated.basis import product

MAX_KNOTS = 40  # plenty: the penalty, not the count, sets the smoothness
LOG_PENALTIES = (-16.0, 12.0)  # from all but interpolating to a straight line
LEAST_KEPT = 1e-6  # of a case's error in its residual; less is rounding


def place_knots(u: Array) -> Array:
    """Interior knots at quantiles of the distinct values, so that none is wasted on a gap."""
    values = np.unique(u)
    count = max(0, min(MAX_KNOTS, len(values) - 2, len(u) // 3))
    return np.quantile(values, np.linspace(0, 1, count + 2)[1:-1])


def hinges(u: Array, knots: Array) -> Array:
    """The columns (n, 1 + knots) for one input: a line, then a change of slope at each knot."""
    return np.column_stack([u, np.maximum(u[:, None] - knots, 0)])


class Spline:
    """Fits on construction. Knots and penalties refer to inputs scaled to [0, 1]."""

    def __init__(self, x_train: ArrayLike, y_train: ArrayLike) -> None:
        self.x, y = as_cases(x_train, y_train)
        self.y = y
        self.low, span = self.x.min(0), np.ptp(self.x, axis=0)
        self.span = np.where(span > 0, span, 1.0)
        u = ((self.x - self.low) / self.span).T
        self.knots = [place_knots(column) for column in u]
        # For each coefficient, the input whose penalty it pays, or -1 for none.
        owner = np.concatenate([[-1], *([-1] + [j] * len(k) for j, k in enumerate(self.knots))])

        scale = y.std() or 1.0
        standard = (y - y.mean()) / scale
        gram = np.zeros((len(owner) + 1,) * 2)
        for rows, X in self._blocks():
            design = np.column_stack([X, standard[rows]])
            gram += product(design.T, design)
        self.penalties, coefficients, self._factor = _choose_penalties(gram, owner, len(y))

        self.intercept, self.curves = y.mean() + scale * coefficients[0], []
        ends = np.cumsum([1 + len(knots) for knots in self.knots])
        for knots, own in zip(self.knots, np.split(coefficients[1:], ends[:-1]), strict=True):
            corners = np.r_[0, knots, 1]
            self.curves.append(make_interp_spline(corners, scale * hinges(corners, knots) @ own, 1))

    def _blocks(self) -> Iterator[tuple[np.ndarray, Array]]:
        """Some training rows at a time, with their part of the design matrix."""
        for rows in np.array_split(np.arange(len(self.x)), 1 + len(self.x) // 2000):
            u = ((self.x[rows] - self.low) / self.span).T
            yield (
                rows,
                np.column_stack([np.ones(len(rows)), *map(hinges, u, self.knots, strict=True)]),
            )

    def left_out(self) -> Array:
        """Each training case's prediction from the others, at the same knots and penalties."""
        whitened = (solve_triangular(self._factor, X.T, trans="T") for _, X in self._blocks())
        leverages = np.concatenate([(part**2).sum(0) for part in whitened])
        return self.y - (self.y - self.predict(self.x)) / (1 - leverages).clip(min=LEAST_KEPT)

    def predict(self, x: Array) -> Array:
        """Predictions (m,) at x (m, p). Beyond the data each component goes on in a line."""
        return self.intercept + sum(self._curve(j, column) for j, column in enumerate(x.T))

    def component(self, j: int, values: Array) -> Array:
        """Input j's contribution at `values`, centred over the training cases."""
        return self._curve(j, values) - self._curve(j, self.x[:, j]).mean()

    def _curve(self, j: int, values: Array) -> Array:
        return self.curves[j]((values - self.low[j]) / self.span[j])


def _choose_penalties(gram: Array, owner: Array, n: int) -> tuple[Array, Array, Array]:
    """REML penalties, coefficients and Cholesky factor, from the Gram matrix of [design, y]."""
    XX, Xy, yy = gram[:-1, :-1], gram[:-1, -1], gram[-1, -1]
    p = int((owner < 0).sum()) - 1
    pays = (owner == np.arange(p)[:, None]).astype(float)
    freedom = max(n - p - 1, 1)

    def fit(log_penalties: Array) -> tuple[float, Array, Array, Array]:
        """Minus twice the restricted log likelihood, its gradient, coefficients and factor."""
        penalties = np.exp(log_penalties)
        # The slight ridge picks one answer when inputs are constant or collinear.
        factor = cho_factor(XX + np.diag(penalties @ pays + 1e-12 * n), check_finite=False)
        c = cho_solve(factor, Xy, check_finite=False)
        misfit = max(yy - Xy @ c, 0) + 1e-10 * n
        log_det = 2 * np.log(factor[0].diagonal()).sum() - pays.sum(1) @ log_penalties
        spread = cho_solve(factor, np.eye(len(c)), check_finite=False).diagonal()
        gradient = penalties * (pays @ (freedom * c**2 / misfit + spread)) - pays.sum(1)
        return freedom * np.log(misfit) + log_det, gradient, c, factor[0]

    start = min((np.full(p, level) for level in (-8.0, -4.0, 0.0, 4.0)), key=lambda s: fit(s)[0])
    options = {"ftol": 1e-12}
    best = minimize(
        lambda s: fit(s)[:2], start, jac=True, bounds=[LOG_PENALTIES] * p, options=options
    ).x
    return np.exp(best), *fit(best)[2:]
