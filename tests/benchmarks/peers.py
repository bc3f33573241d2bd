"""The assignment's two models in six other libraries.

Each of PEERS returns a function from log hyperparameters to (log probability, its gradient). Their
squared exponentials have a factor of two that ours lacks, so a length scale is rho / sqrt(2).
"""

import numpy as np
from scipy.optimize import minimize

from benchmarks.timing import seconds

ROOT2 = np.sqrt(2)
BUDGET = 0.1  # seconds of repeats in one round


def timed_search(build, x, y, additive, start):
    """L-BFGS-B at SciPy's defaults, as in gp_find_hypers: seconds, and the best log probability."""
    objective = build(x, y, additive)
    objective(np.log(start))  # compile

    def loss(log_hypers):
        value, gradient = objective(log_hypers)
        return -value, -gradient

    return seconds(lambda: -minimize(loss, np.log(start), jac=True, method="L-BFGS-B").fun, BUDGET)


def scikit_learn(x, y, additive):
    from references import sklearn_gp

    model = sklearn_gp(additive, np.ones(4)).fit(x, y)
    # Its parameters are log eta^2, the log length scales, then log sigma^2.
    order, factor = [1, 2, 3, 0], np.array([2, 1, 1, 2])

    def objective(log_hypers):
        theta = factor * log_hypers[order] - [0, np.log(ROOT2), np.log(ROOT2), 0]
        value, gradient = model.log_marginal_likelihood(theta, True, clone_kernel=False)
        return value, (factor * gradient)[np.argsort(order)]

    return objective


def gpy(x, y, additive):
    import GPy

    columns = [[0], [1]] if additive else [[0, 1]]
    terms = [GPy.kern.RBF(len(c), ARD=True, active_dims=c) for c in columns]
    kernel = GPy.kern.Add([*terms, GPy.kern.Bias(2, 100.0)])
    model = GPy.models.GPRegression(x, y[:, None], kernel)
    terms = model.kern.parts[:-1]

    def objective(log_hypers):
        hypers = np.exp(log_hypers)
        by_term = [[hypers[1] ** 2, *hypers[2:][c] / ROOT2] for c in columns]
        model[:] = np.concatenate([*by_term, [100.0, hypers[0] ** 2]])
        by_sigma = 2 * hypers[0] ** 2 * model.likelihood.variance.gradient
        by_eta = 2 * hypers[1] ** 2 * sum(term.variance.gradient for term in terms)
        by_rho = np.concatenate([term.lengthscale.gradient for term in terms]) * hypers[2:] / ROOT2
        return float(model.log_likelihood()), np.r_[by_sigma, by_eta, by_rho]

    return objective


def gpytorch(x, y, additive):
    import gpytorch as gpt
    import torch

    x, y = torch.tensor(x), torch.tensor(y)
    columns = [[0], [1]] if additive else [[0, 1]]
    unit_rbf = gpt.kernels.RBFKernel().double()
    unit_rbf.lengthscale = 1 / ROOT2
    unit_rbf.requires_grad_(False)
    identity = torch.eye(len(y), dtype=torch.float64)

    def objective(log_hypers):
        leaf = torch.tensor(log_hypers, requires_grad=True)
        hypers = leaf.exp()
        K = sum(unit_rbf((x / hypers[2:])[:, c]).to_dense() for c in columns)
        C = 100 + hypers[1] ** 2 * K + hypers[0] ** 2 * identity
        with gpt.settings.fast_computations(False, False, False):  # exact, like the others
            prior = gpt.distributions.MultivariateNormal(torch.zeros_like(y), C)
            value = prior.log_prob(y)
        value.backward()
        return value.item(), leaf.grad.numpy()

    return objective


def tinygp(x, y, additive):
    import jax
    from tinygp import GaussianProcess, kernels, transforms

    jax.config.update("jax_enable_x64", True)

    @jax.jit
    @jax.value_and_grad
    def log_prob(log_hypers):
        hypers = jax.numpy.exp(log_hypers)
        bell = kernels.ExpSquared(1 / ROOT2)
        shape = transforms.Subspace(0, bell) + transforms.Subspace(1, bell) if additive else bell
        kernel = kernels.Constant(100.0) + hypers[1] ** 2 * shape
        return GaussianProcess(kernel, x / hypers[2:], diag=hypers[0] ** 2).log_probability(y)

    def objective(log_hypers):
        value, gradient = log_prob(log_hypers)
        return float(value), np.array(gradient)

    return objective


def george(x, y, additive):
    from george import GP, kernels

    def objective(log_hypers):
        sigma, eta, *rhos = np.exp(log_hypers)
        metrics = np.square(rhos) / 2
        if additive:
            a, b = (kernels.ExpSquaredKernel(m, ndim=2, axes=j) for j, m in enumerate(metrics))
        shape = a + b if additive else kernels.ExpSquaredKernel(metrics, ndim=2)
        level, size = (kernels.ConstantKernel(np.log(v / 2), ndim=2) for v in (100, eta**2))
        level.freeze_all_parameters()
        model = GP(level + size * shape, white_noise=2 * np.log(sigma), fit_white_noise=True)
        model.compute(x)
        return model.log_likelihood(y), 2 * model.grad_log_likelihood(y)

    return objective


def libkriging(x, y):
    """Its own search, for the non-additive model alone: seconds, and the hyperparameters found.

    It has no additive covariance, and it estimates the level where we give that a wide prior.
    """
    from pylibkriging import Kriging

    start = {"theta": np.full((1, 2), 1 / ROOT2)}
    x = np.asfortranarray(x)
    time, model = seconds(lambda: Kriging(y, x, "gauss", parameters=start, noise="nugget"), BUDGET)
    return time, np.r_[np.sqrt([model.nugget(), model.sigma2()]), ROOT2 * model.theta().ravel()]


PEERS = {
    "scikit-learn": scikit_learn,
    "GPy": gpy,
    "GPyTorch": gpytorch,
    "tinygp": tinygp,
    "george": george,
}
