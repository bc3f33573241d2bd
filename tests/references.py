"""Implementations that we did not write, and sample data, for tests and benchmarks alike."""

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel


class ColumnRBF(RBF):
    def __init__(self, length_scale=1.0, length_scale_bounds=(1e-5, 1e5), column=0):
        super().__init__(length_scale, length_scale_bounds)
        self.column = column

    def __call__(self, X, Y=None, eval_gradient=False):
        pick = [self.column]
        return super().__call__(X[:, pick], None if Y is None else Y[:, pick], eval_gradient)


def sklearn_gp(additive, hypers):
    """One of the assignment's models in scikit-learn, at fixed hyperparameters."""
    scales = np.asarray(hypers[2:]) / np.sqrt(2)
    columns = [ColumnRBF(scale, column=j) for j, scale in enumerate(scales)]
    shape = sum(columns[1:], columns[0]) if additive else RBF(scales)
    kernel = ConstantKernel(100.0, "fixed") + ConstantKernel(hypers[1] ** 2) * shape
    return GaussianProcessRegressor(kernel + WhiteKernel(hypers[0] ** 2), alpha=0, optimizer=None)


def sample(n, p=2, interaction=0.0, noise=0.3, seed=0):
    """Cases on the unit cube. The first and last inputs interact as strongly as asked."""
    rng = np.random.default_rng(seed)
    x = rng.random((n, p))
    waves = np.sin(x * np.resize([6, 4, 3], p) + np.arange(p)).sum(1)
    bend = np.sin(5 * x[:, 0] - 2.5) * np.sin(4 * x[:, -1] - 2)
    return x, waves + interaction * bend + noise * rng.normal(size=n)
