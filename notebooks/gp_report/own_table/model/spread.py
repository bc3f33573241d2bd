"""Uneven noise: its log standard deviation is linear in the ranks of the fit and of the inputs.

It is a gamma regression of the absolute residuals, which heavy tails upset less than their squares
(Davidian and Carroll, 1987). The slopes have priors that the data set, so even noise stays even.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from gp_helpers import Array

from ...sampling import sample_rows
from .model import Model
from .search import most_probable
from .terms import Hyperprior, Intercept, Term, typical_hypers

BY_FIT, BY_INPUTS = Hyperprior(0.005, 2.0), Hyperprior(0.0005, 2.0)  # each slope's variance
CONTRASTS = 12  # of a category: its commonest levels may differ in their noise
ROWS = 10_000  # plenty for a few slopes
ITERATIONS = 4
WIDEST = 3.0  # a residual counts as no more than this many times its expected size


class Slopes(Term):
    """Coefficients with one prior variance."""

    def __init__(self, count: int, prior: Hyperprior) -> None:
        self.index, self.hyperpriors = np.zeros((0, count), np.intp), [prior]

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        return np.full(len(self), np.exp(hypers[0])), np.ones((len(self), 1))


class Spread:
    """Fitted to the residuals at inputs x, where the model's fit is `fit`."""

    def __init__(self, model: Model, x: Array, fit: Array, residuals: Array, counts: Array):
        rows = sample_rows(len(fit), ROWS)
        self.model, counts = model, counts[rows]
        self.fits, places = np.unique(fit[rows], return_inverse=True)
        shares = np.bincount(places, counts) / counts.sum()
        self.mid_ranks = shares.cumsum() - shares / 2
        sizes = np.abs(residuals[rows]) / model.gap_sds(x[rows])
        self.typical = np.average(sizes, weights=counts) or 1.0
        sizes /= self.typical

        blocks = list(self._covariates(x[rows], fit[rows]))
        X, by_fit = np.vstack(blocks), len(blocks[1])
        terms = [Intercept(), Slopes(by_fit, BY_FIT), Slopes(len(X) - 1 - by_fit, BY_INPUTS)]
        hypers, log_sds = np.concatenate([[0], *map(typical_hypers, terms)]), np.zeros(len(rows))
        for _ in range(ITERATIONS):
            working = np.vstack([log_sds + (sizes / np.exp(log_sds)).clip(max=WIDEST) - 1, X])
            gram = (working * counts) @ working.T
            hypers, posterior, _ = most_probable(gram, counts.sum(), terms, hypers)
            self.slopes = np.zeros(len(X))
            self.slopes[posterior.active] = posterior.mean
            log_sds = self.slopes @ X

    def _covariates(self, x: Array, fit: Array) -> Iterator[Array]:
        yield np.ones((1, len(fit)))
        scores = ndtri(np.interp(fit, self.fits, self.mid_ranks))
        yield np.array([scores, np.abs(scores)])  # noise can die away towards a floor or a ceiling
        for axis, values in zip(self.model.data.axes, x.T, strict=True):
            yield axis.ranks(values)[:CONTRASTS]

    def __call__(self, x: Array, fit: Array) -> Array:
        """The expected size of a residual at each row."""
        log_sds, first = np.zeros(len(fit)), 0
        for covariates in self._covariates(x, fit):
            log_sds += self.slopes[first : first + len(covariates)] @ covariates
            first += len(covariates)
        return self.typical * np.exp(log_sds) * self.model.gap_sds(x)
