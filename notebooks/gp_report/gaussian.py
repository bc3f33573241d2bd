"""A Gaussian's algebra on a whole covariance matrix (Rasmussen and Williams, algorithm 2.1).

Matrices are in LAPACK's packed storage, for half the memory and half the work. It calls SciPy's
BLAS, not NumPy's `@`: each has a thread pool, and the two would fight.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import LinAlgError, lapack

from gp_helpers import Array


def pack(symmetric: Array) -> Array:
    return lapack.dtrttf(symmetric.T)[0]


@lru_cache
def diagonal(n: int) -> NDArray[np.intp]:
    """Where `pack` puts the diagonal of an n by n matrix."""
    packed = pack(np.diag(np.arange(1.0, n + 1)))
    places = np.flatnonzero(packed)
    return places[packed[places].argsort()]


class Gaussian:
    """y (n,) has mean zero and the packed covariance C, which is overwritten."""

    def __init__(self, C: Array, y: Array) -> None:
        self.n = n = len(y)
        self.cholesky, failed = lapack.dpftrf(n, C, overwrite_a=True)
        if failed or not np.isfinite(self.cholesky[diagonal(n)]).all():
            raise LinAlgError("a covariance matrix is not positive definite")
        self.weights = lapack.dpftrs(n, self.cholesky, y[:, None])[0][:, 0]  # inv(C) y
        self.misfit = float((y * self.weights).sum())
        self.log_det = float(2 * np.log(self.cholesky[diagonal(n)]).sum())
        self.log_prob = -(self.misfit + self.log_det + n * np.log(2 * np.pi)) / 2

    def inverse(self) -> Array:
        return lapack.dpftri(self.n, self.cholesky)[0]

    def slopes(self, scale: float = 1.0) -> Array:
        """The derivative of log N(y | 0, scale C) by each packed entry of C (R&W 5.9)."""
        weights = self.weights[:, None]
        W = lapack.dsfrk(self.n, 1, 1 / scale, weights, -1.0, self.inverse(), overwrite_c=True)
        W[diagonal(self.n)] /= 2  # every other entry stands for two
        return W

    def left_out_errors(self) -> Array:
        """Each y less what all the others predict of it (R&W 5.12)."""
        return self.weights / self.inverse()[diagonal(self.n)]

    def whiten(self, K: Array) -> Array:
        """inv(L) K', for covariances K (m, n) with y."""
        return lapack.dtfsm(1.0, self.cholesky, K.T, trans="T")
