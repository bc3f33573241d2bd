"""Gaussian processes over all the inputs at once, for what no sum of pairs can draw.

One is exact on a small table. A larger table is cut into regions, each with an exact GP.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from gp_helpers import Array

from ...gaussian import Gaussian, diagonal, pack
from ...threads import side_by_side
from .axes import Axis, Codes, Number
from .model import Model
from .noise import BLOCK
from .search import LEAST_NOISE
from .terms import FarLines, Hyperprior

TUNING_ROWS = 400  # that choose the hyperparameters; a step costs the cube of this
EXPERT_ROWS = 1200  # the most in one exact GP
LEVELS = 40  # of a category; rarer ones are not told apart
NOISE, TREND = Hyperprior(0.05, 3.0), Hyperprior(1.0, 2.0)  # beside the kernel's variance
GAP = Hyperprior(0.5, 1.5)  # across half of every input's range at once
BOUNDS = np.log([1e-5, 400])  # within these a covariance can be factored, and does not underflow
SEARCH = {"maxfun": 25, "ftol": 2e-4}  # more steps gain nothing on held-out rows
CACHED_ROWS = 32  # of covariances at a time, so that they stay in the processor's cache
UNDERFLOW = 100  # a gap past which a correlation is zero for every purpose


class Kernel:
    """A function of the gap: a weighted sum of each input's distance to a power."""

    power: int
    metric: str

    def gaps(self, a: Array, b: Array) -> Array:
        return cdist(a, b, self.metric)

    def shape(self, gaps: Array) -> tuple[Array, Array]:
        """The correlations, and minus their slopes."""
        raise NotImplementedError


class Matern(Kernel):
    """Of order 3/2 (Rasmussen and Williams, 4.17)."""

    power, metric = 2, "sqeuclidean"

    def shape(self, gaps: Array) -> tuple[Array, Array]:
        distances = np.sqrt(2 * gaps)
        decay = np.exp(-distances)
        return (1 + distances) * decay, decay


class Exponential(Kernel):
    """A product of each input's exponential covariance, which favours steps along the axes."""

    power, metric = 1, "cityblock"

    def shape(self, gaps: Array) -> tuple[Array, Array]:
        decay = np.exp(-np.minimum(gaps, UNDERFLOW))
        return decay, decay


KERNELS = {"Matérn": Matern(), "rough": Exponential()}


class Expert(NamedTuple):
    points: Array
    weights: Array  # of its kernel at each point
    coefficients: Array  # of the trend's features


class Split(NamedTuple):
    coordinate: int
    at: float
    below: Split | Expert
    above: Split | Expert


class JointGP:
    """It is fitted to some of a model's rows, and has that model's lines as a trend."""

    def __init__(self, kernel: Kernel, model: Model, rows: Codes) -> None:
        self.kernel, self.model, x = kernel, model, model.data.x[rows]
        y = model.working[rows] - self._level(x)
        self.scale = y.std() or 1.0
        y /= self.scale
        trend = model.lines(x)
        gaps = [pack(kernel.gaps(z, z)) for z in self._coordinates(x[:TUNING_ROWS])]
        few = trend[:, :TUNING_ROWS]
        noise, weight, *stretches = _most_probable(
            kernel, np.array(gaps), pack(few.T @ few), y[:TUNING_ROWS]
        )
        self.stretches = np.array(stretches) ** (1 / kernel.power)
        points, errors = self._points(x), y.copy()

        def fit(own: Codes) -> Split | Expert:
            if len(own) > EXPERT_ROWS and (cut := _cut(points[own])):
                is_below = points[own, cut[0]] <= cut[1]
                return Split(*cut, fit(own[is_below]), fit(own[~is_below]))
            own = own[:EXPERT_ROWS]  # any more are all at one point
            C = kernel.shape(pack(kernel.gaps(points[own], points[own])))[0]
            C += weight * pack(trend[:, own].T @ trend[:, own])
            C[diagonal(len(own))] += noise
            gaussian = Gaussian(C, y[own])
            errors[own] = gaussian.left_out_errors()
            return Expert(points[own], gaussian.weights, weight * trend[:, own] @ gaussian.weights)

        self.experts = fit(np.arange(len(y)))
        self.rows, self.left_out = rows, model.working[rows] - self.scale * errors

    def _level(self, x: Array) -> Array | float:
        far = [term for term in self.model.terms if isinstance(term, FarLines)]
        return self.model.centre + (self.model.predict(x, far) if far else 0.0)

    def _coordinates(self, x: Array) -> list[Array]:
        """For each input, points whose gaps run to about 1. Between two levels it is just 1."""
        step = 0.5 ** (1 / self.kernel.power)

        def points(axis: Axis, column: Array) -> Array:
            if isinstance(axis, Number):
                position = 2 * np.nan_to_num(axis.position(column))
                return np.array([position, *[step * np.isnan(column)] * axis.has_gaps])
            common = axis.values[np.argsort(-axis.counts, kind="stable")[:LEVELS]]
            return step * (common[:, None] == column)

        return [np.ascontiguousarray(z.T) for z in self.model.data.gaps.averaged(x, points)]

    def _points(self, x: Array) -> Array:
        return np.hstack([z * s for z, s in zip(self._coordinates(x), self.stretches, strict=True)])

    def _means(self, node: Split | Expert, points: Array, trend: Array) -> Array:
        if isinstance(node, Split):
            means, is_below = np.zeros(len(points)), points[:, node.coordinate] <= node.at
            for side, own in (node.below, is_below), (node.above, ~is_below):
                means[own] = self._means(side, points[own], trend[:, own])
            return means
        means = node.coefficients @ trend
        for i in range(0, len(points), CACHED_ROWS):
            gaps = self.kernel.gaps(points[i : i + CACHED_ROWS], node.points)
            means[i : i + CACHED_ROWS] += self.kernel.shape(gaps)[0] @ node.weights
        return means

    def predict(self, x: Array) -> Array:
        means = side_by_side(
            lambda block: self._means(self.experts, self._points(block), self.model.lines(block)),
            np.array_split(x, 1 + len(x) // BLOCK),
        )
        return self._level(x) + self.scale * np.concatenate([*means])

    def all_left_out(self) -> Array:
        """The fit at every row of the table, without one case there. Many rows it never saw."""
        fits = np.zeros(len(self.model.data.y))
        unseen = np.setdiff1d(np.arange(len(fits)), self.rows)
        fits[self.rows] = self.left_out
        if len(unseen):
            fits[unseen] = self.predict(self.model.data.x[unseen])
        return fits


def _cut(points: Array) -> tuple[int, float] | None:
    """The widest coordinate, and the gap in it that is nearest to halving the points."""
    j = int(points.var(0).argmax())
    values, counts = np.unique(points[:, j], return_counts=True)
    if len(values) == 1:
        return None
    k = np.abs(counts.cumsum()[:-1] - len(points) / 2).argmin()
    middle = values[k : k + 2].mean()
    return j, middle if middle < values[k + 1] else values[k]


def _most_probable(kernel: Kernel, gaps: Array, trend: Array, y: Array) -> Array:
    """The weights of the noise, of the trend, and of each input's gaps (p, pairs of rows)."""
    n, p = len(y), len(gaps)
    typical, widths = np.array([NOISE, TREND, *[Hyperprior(GAP.typical / p, GAP.width)] * p]).T

    def loss(logs: Array) -> tuple[float, Array]:
        hypers, away = np.exp(logs), (logs - np.log(typical)) / widths
        K, falls = kernel.shape(hypers[2:] @ gaps)
        C = K + hypers[1] * trend
        C[diagonal(n)] += hypers[0]
        gaussian = Gaussian(C, y)
        variance = gaussian.misfit / n + LEAST_NOISE  # the most probable, given the rest
        W = gaussian.slopes(variance)
        gradient = hypers * np.r_[W[diagonal(n)].sum(), W @ trend, -gaps @ (W * falls)]
        value = n * np.log(variance) + gaussian.log_det + away @ away
        return value / 2, away / widths - gradient

    found = minimize(loss, np.log(typical), jac=True, bounds=[BOUNDS] * (p + 2), options=SEARCH)
    return np.exp(found.x)
