"""Gaussian processes over all the inputs at once, for what no sum of pairs can draw."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from gp_helpers import Array

from ...gaussian import Gaussian, diagonal, pack
from .axes import Codes, Number
from .model import Model
from .noise import BLOCK
from .search import LEAST_NOISE
from .terms import Hyperprior

TUNING_ROWS = 400  # that choose the hyperparameters: a step takes about 3 ms
EXPERT_ROWS = 1200  # the most in one exact GP, which then takes about 50 ms
LEVELS = 40  # of a category; rarer ones are not told apart
NOISE, TREND = Hyperprior(0.05, 3.0), Hyperprior(1.0, 2.0)  # beside the kernel's variance
GAP = Hyperprior(0.5, 1.5)  # across half of every input's range at once
SEARCH = {"maxfun": 25, "ftol": 2e-4}  # more steps gain nothing on held-out rows
CACHED_ROWS = 32  # of covariances at a time, so that they stay in the processor's cache
UNDERFLOW = 100  # a gap past which a correlation is zero for every purpose
HETERO = 0
EMBED = 0
RESID = 1


def _gaussian(squares: Array) -> tuple[Array, Array]:
    bell = np.exp(-np.minimum(squares, UNDERFLOW))
    return bell, bell


def _matern(squares: Array) -> tuple[Array, Array]:
    distances = np.sqrt(2 * squares)
    decay = np.exp(-distances)
    return (1 + distances) * decay, decay


class Kernel(NamedTuple):
    shape: Callable[[Array], tuple[Array, Array]]  # gaps -> correlations, and minus their slopes
    power: int  # a gap is a weighted sum of each input's distance to this power
    with_curves: bool  # whether its trend has the model's curves, or just their lines
    rank: float = 0

    def gaps(self, a: Array, b: Array) -> Array:
        return cdist(a, b, "sqeuclidean" if self.power == 2 else "cityblock")


KERNELS = {
    "smooth": Kernel(_gaussian, 2, with_curves=True),
    "Matérn": Kernel(_matern, 2, with_curves=False),
    "rough": Kernel(_gaussian, 1, with_curves=False),
}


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
    def __init__(self, kernel: Kernel, model: Model, rows: Codes) -> None:
        self.kernel, self.model, x = kernel, model, model.data.x[rows]
        self.is_local = len(rows) > EXPERT_ROWS and RESID
        level = model.left_out(rows) if self.is_local else model.centre
        y = model.working[rows] - level
        self.scale = y.std() or 1.0
        y /= self.scale
        noises = model.noise.sds[rows] ** HETERO
        trend = model.prior_root(x, kernel.with_curves)
        gaps = [pack(kernel.gaps(z, z)) for z in self._coordinates(x[:TUNING_ROWS])]
        few = trend[:, :TUNING_ROWS]
        noise, weight, *stretches = _most_probable(
            kernel, np.array(gaps), pack(few.T @ few), y[:TUNING_ROWS], noises[:TUNING_ROWS]
        )
        self.stretches = np.array(stretches) ** (1 / kernel.power)
        points, errors = self._points(x), np.zeros(len(y))

        def divide(own: Codes) -> Split | Expert:
            if len(own) > EXPERT_ROWS:
                j = int(points[own].var(0).argmax())
                order = own[np.argsort(points[own, j], kind="stable")]
                below, above = np.array_split(order, 2)
                values = points[own, j]
                at = np.median(values)
                is_below = (
                    values <= at if (values > at).sum() > (values < at).sum() else values < at
                )
                if is_below.any():
                    return Split(
                        j,
                        (values[is_below].max() + values[~is_below].min()) / 2,
                        divide(own[is_below]),
                        divide(own[~is_below]),
                    )
            C = kernel.shape(pack(kernel.gaps(points[own], points[own])))[0]
            C += weight * pack(trend[:, own].T @ trend[:, own])
            C[diagonal(len(own))] += noise * noises[own]
            gaussian = Gaussian(C, y[own])
            errors[own] = gaussian.left_out_errors()
            return Expert(points[own], gaussian.weights, weight * trend[:, own] @ gaussian.weights)

        self.experts = divide(np.arange(len(y)))
        self.left_out = model.working[rows] - self.scale * errors

    def _coordinates(self, x: Array) -> Iterator[Array]:
        """For each input, points whose gaps run to about 1. Between two levels it is just 1."""
        for j, (axis, column) in enumerate(zip(self.model.data.axes, x.T, strict=True)):
            if isinstance(axis, Number):
                k = self.kernel.rank
                yield (
                    2
                    * (
                        (1 - k) * axis.position(column)
                        + k * np.interp(column, axis.values, axis.mid_ranks)
                    )[:, None]
                )
            else:
                common = axis.values[np.argsort(-axis.counts, kind="stable")[:LEVELS]]
                yield 0.5 ** (1 / self.kernel.power) * (column[:, None] == common)
                if EMBED and len(axis.values) > 2:
                    m = self.model
                    t = [t for t in m.terms if t.inputs == (j,)]
                    b = np.zeros(len(m.gram) - 1)
                    b[m.posterior.active] = m.posterior.mean
                    b = b[m.features_of(t)]
                    yield 2 * (b @ axis.features(column) / (np.ptp(b @ axis.table) + 1e-9))[:, None]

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
        means = [
            self._means(
                self.experts,
                self._points(block),
                self.model.prior_root(block, self.kernel.with_curves),
            )
            for block in np.array_split(x, 1 + len(x) // BLOCK)
        ]
        level = self.model.predict(x) if self.is_local else self.model.centre
        return level + self.scale * np.concatenate(means)


def _most_probable(kernel: Kernel, gaps: Array, trend: Array, y: Array, noises) -> Array:
    """The weights of the noise, of the trend, and of each input's gaps (p, pairs of rows)."""
    n, p = len(y), len(gaps)
    typical, widths = np.array([NOISE, TREND, *[Hyperprior(GAP.typical / p, GAP.width)] * p]).T

    def loss(logs: Array) -> tuple[float, Array]:
        hypers, away = np.exp(logs), (logs - np.log(typical)) / widths
        K, falls = kernel.shape(hypers[2:] @ gaps)
        C = K + hypers[1] * trend
        C[diagonal(n)] += hypers[0] * noises
        gaussian = Gaussian(C, y)
        variance = gaussian.misfit / n + LEAST_NOISE  # the most probable, given the rest
        W = gaussian.slopes(variance)
        gradient = hypers * np.r_[W[diagonal(n)] @ noises, W @ trend, -gaps @ (W * falls)]
        value = n * np.log(variance) + gaussian.log_det + away @ away
        return value / 2, away / widths - gradient

    bounds = [(np.log(LEAST_NOISE * 6), np.log(4 * UNDERFLOW))] * (p + 2)
    return np.exp(minimize(loss, np.log(typical), jac=True, bounds=bounds, options=SEARCH).x)
