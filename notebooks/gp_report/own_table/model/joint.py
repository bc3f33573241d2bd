"""Gaussian processes over all the inputs at once, for what no sum of pairs can draw."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, cho_solve, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from gp_helpers import Array

from .axes import Number
from .design import BLOCK
from .model import Model

TUNING_ROWS = 400
CENTRES = 1100  # with more rows than this, the function is built on a sample of them
LEVELS = 40  # of a category; rarer ones are not told apart


def _gaussian(squares: Array) -> tuple[Array, Array]:
    bell = np.exp(-np.minimum(squares, 100) / 2)
    return bell, bell / 2


def _matern(squares: Array) -> tuple[Array, Array]:
    distances = np.sqrt(squares)
    decay = np.exp(-distances)
    return (1 + distances) * decay, decay / 2


def _exponential(distances: Array) -> tuple[Array, Array]:
    decay = np.exp(-distances)
    return decay, decay.copy()


class Kernel(NamedTuple):
    shape: Callable[[Array], tuple[Array, Array]]  # gaps -> correlations, and minus their slopes
    power: int  # a gap is a weighted sum of each input's distance to this power
    with_curves: bool  # whether the additive model's covariance is added

    def gaps(self, a: Array, b: Array) -> Array:
        return cdist(a, b, "sqeuclidean" if self.power == 2 else "cityblock")


KERNELS = {
    "smooth": Kernel(_gaussian, 2, with_curves=True),
    "Matérn": Kernel(_matern, 2, with_curves=False),
    "rough": Kernel(
        _exponential, 1, with_curves=False
    ),  # like a forest, it draws steps and corners
}


class JointGP:
    """x and y come in a random order, so that the first rows are a fair sample."""

    def __init__(self, kernel: Kernel, additive: Model, x: Array, y: Array) -> None:
        self.kernel, self.additive = kernel, additive
        self.centre, self.scale = y.mean(), y.std() or 1.0
        y, some = (y - self.centre) / self.scale, x[:TUNING_ROWS]
        gaps, curves = [kernel.gaps(z, z) for z in self._coordinates(some)], self._curves(some)
        hypers = _most_probable(kernel, np.array(gaps), curves.T @ curves, y[:TUNING_ROWS])
        ratio, self.stretches = hypers[0], hypers[2:] ** (1 / kernel.power)
        self.centres = self._points(x[:CENTRES]), hypers[1] * self._curves(x[:CENTRES])
        K = self._covariances(x[:CENTRES])
        if len(y) <= CENTRES:  # R&W 2.25 and 5.12
            inverse = lapack.dpotri(_cholesky(K, ratio), lower=True, overwrite_c=True)[0]
            self.weights = blas.dsymv(1.0, inverse, y, lower=True)
            residuals = self.weights / inverse.diagonal()
        else:  # the subset of regressors (R&W 8.3.1)
            F = np.vstack([K, self._covariances(x[CENTRES:])])
            A = F.T @ F + ratio * K
            L = _cholesky(A, 1e-6 * ratio + 1e-11 * A.max())
            self.weights = cho_solve((L, True), y @ F, check_finite=False)
            residuals = y - F @ self.weights
            root = lapack.dtrtri(L, lower=True, overwrite_c=True)[0]
            whitened = blas.dtrmm(1.0, root, F.T, lower=True, overwrite_b=True)
            residuals /= np.maximum(1 - np.einsum("kn,kn->n", whitened, whitened), 1e-4)
        self.left_out = self.centre + self.scale * (y - residuals)

    def _coordinates(self, x: Array) -> Iterator[Array]:
        """For each input, points whose gaps run to about 1. Between two levels it is just 1."""
        for axis, column in zip(self.additive.design.axes, x.T, strict=True):
            if isinstance(axis, Number):
                yield 2 * axis.position(column)[:, None]
            else:
                common = axis.values[np.argsort(-axis.counts, kind="stable")[:LEVELS]]
                yield 0.5 ** (1 / self.kernel.power) * (column[:, None] == common)

    def _points(self, x: Array) -> Array:
        return np.hstack([z * s for z, s in zip(self._coordinates(x), self.stretches, strict=True)])

    def _curves(self, x: Array) -> Array:
        return self.additive.prior_root(x) if self.kernel.with_curves else np.zeros((0, len(x)))

    def _covariances(self, x: Array) -> Array:
        """(m, centres), a few rows at a time so as to stay in the cache."""
        (points, curves), ours = self.centres, self._points(x)
        K = self._curves(x).T @ curves
        for i in range(0, len(x), 32):
            K[i : i + 32] += self.kernel.shape(self.kernel.gaps(ours[i : i + 32], points))[0]
        return K

    def predict(self, x: Array) -> Array:
        blocks = np.array_split(x, 1 + len(x) // BLOCK)
        means = np.concatenate([self._covariances(block) @ self.weights for block in blocks])
        return self.centre + self.scale * means


def _cholesky(K: Array, diagonal: float) -> Array:
    K.flat[:: len(K) + 1] += diagonal
    return lapack.dpotrf(K.T, lower=True, overwrite_a=True)[0]


def _most_probable(kernel: Kernel, gaps: Array, curves: Array, y: Array) -> Array:
    """The weights of the noise, of `curves` (n, n), and of each input's gaps (p, n, n)."""
    (p, n, _), flat = gaps.shape, gaps.reshape(len(gaps), -1)
    centres = np.log([0.05, 1, *[(1 if kernel.power == 2 else 0.5) / p] * p])
    widths = np.array([3, 2, *[1.5] * p])

    def loss(logs: Array) -> tuple[float, Array]:
        hypers = np.exp(logs)
        K, slopes = kernel.shape((hypers[2:] @ flat).reshape(n, n))
        L = _cholesky(K + hypers[1] * curves, hypers[0])
        weights = cho_solve((L, True), y, check_finite=False)
        variance = y @ weights / n + 1e-12  # the most probable, given the rest
        value = n / 2 * np.log(variance) + np.log(L.diagonal()).sum()
        half = lapack.dpotri(L, lower=True, overwrite_c=True)[0].T
        half.flat[:: n + 1] /= (
            2  # now it stands for half of inv(C) in a sum with a symmetric matrix
        )
        W = np.outer(weights, weights / variance / 2) - half
        gradient = hypers * np.r_[-W.trace(), -np.vdot(W, curves), flat @ (W * slopes).ravel()]
        away = (logs - centres) / widths
        return value + away @ away / 2, gradient + away / widths

    bounds, options = [(-12, 6)] * (p + 2), {"maxfun": 25, "ftol": 2e-4}
    return np.exp(minimize(loss, centres, jac=True, bounds=bounds, options=options).x)
