"""How the response depends on the sum of terms: its link and its variance.

Each is a quasi-likelihood (Wedderburn, 1974): only the mean and the variance are assumed, and the
dispersion is estimated. So counts may be overdispersed, and amounts need not be whole.
"""

import numpy as np
from scipy.special import expit, logit

from gp_helpers import Array

RECORDED, LOG, LOG_ODDS = "recorded", "log", "log odds"
LINK_LIMIT = 30  # this far along a link's scale from the greatest, a weight is lost in rounding
LARGEST_EXPONENT = 300  # whose exponential can still be squared


class Likelihood:
    """Gaussian, on the response as recorded."""

    scale = RECORDED
    iterates = False  # whether the working response depends on the fit

    def mean(self, fit: Array) -> Array:
        return fit

    def start(self, y: Array, sizes: Array) -> Array:
        """A first guess at the sum of terms."""
        return y

    def working(self, y: Array, fit: Array) -> Array:
        """The response of the weighted least-squares problem that is one Newton step."""
        return y

    def weights(self, fit: Array) -> Array:
        return np.ones(len(fit))


class LogNormal(Likelihood):
    """Gaussian, on the logarithm of a positive response. `mean` gives its median."""

    scale = LOG

    def mean(self, fit: Array) -> Array:
        return np.exp(fit.clip(max=LARGEST_EXPONENT))

    def start(self, y: Array, sizes: Array) -> Array:
        return np.log(y)

    def working(self, y: Array, fit: Array) -> Array:
        return np.log(y)


class Poisson(Likelihood):
    """For counts, rates, and amounts that can be zero: the variance goes with the mean."""

    scale, iterates = LOG, True

    def mean(self, fit: Array) -> Array:
        return np.exp(fit.clip(-LARGEST_EXPONENT, LARGEST_EXPONENT))

    def start(self, y: Array, sizes: Array) -> Array:
        return np.log((y + (np.average(y, weights=sizes) or 1 / sizes.sum())) / 2)

    def working(self, y: Array, fit: Array) -> Array:
        return fit + (y - self.mean(fit)) / self.weights(fit)

    def weights(self, fit: Array) -> Array:
        return self.mean(fit.clip(min=fit.max() - LINK_LIMIT))


class Binomial(Likelihood):
    """For shares and two outcomes."""

    scale, iterates = LOG_ODDS, True

    def mean(self, fit: Array) -> Array:
        return expit(fit)

    def start(self, y: Array, sizes: Array) -> Array:
        overall = (y @ sizes + 1 / 2) / (sizes.sum() + 1)  # a fold may hold only one outcome
        return logit((y + overall) / 2)

    def working(self, y: Array, fit: Array) -> Array:
        return fit + (y - self.mean(fit)) / self.weights(fit)

    def weights(self, fit: Array) -> Array:
        fit = fit.clip(-LINK_LIMIT, LINK_LIMIT)
        return expit(fit) * expit(-fit)


class Bernoulli(Binomial):
    """Two outcomes, whose variance follows from their mean: there is no dispersion to estimate."""
