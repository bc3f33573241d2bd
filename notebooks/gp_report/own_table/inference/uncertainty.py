"""Intervals for a function of a model's coefficients, from its gradient (the delta method)."""

import numpy as np
from scipy.special import stdtrit

from gp_helpers import Array

from ..model.likelihoods import Bernoulli
from ..model.model import LEAST_KEPT, Model
from .products import Sample
from .selection import LEVEL
from .significance import FEW_CLUSTERS


def margins(model: Model, gradients: Array, within_groups: bool) -> Array:
    """Half the width of a 95% interval, for each column of gradients (k, s).

    The model gives a group only a level of its own, though it may have its own slopes too. So with
    groups a sandwich is tried as well, and the wider interval stands. A few groups are taken as
    blocks, if the comparison is `within_groups`.
    """
    posterior, groups = model.posterior, model.noise.layout.groups
    whitened = posterior.whitened(gradients)
    df = max(model.design.n - posterior.decided.sum(), 1)
    df = np.inf if isinstance(model.likelihood, Bernoulli) else df
    found = stdtrit(df, 1 - LEVEL / 2) * np.sqrt(posterior.noise * (whitened**2).sum(0))
    if groups is None or (within_groups and groups.max() + 1 < FEW_CLUSTERS):
        return found
    return np.maximum(found, _by_sandwich(model, whitened))


def _by_sandwich(model: Model, whitened: Array) -> Array:
    """By group, with the leverages and degrees of freedom of Bell and McCaffrey (2002)."""
    posterior, sample, groups = model.posterior, Sample(model), model.noise.layout.groups
    assert groups is not None
    starts = np.flatnonzero(np.diff(groups[sample.rows], prepend=-1))
    basis = posterior.whitened(sample.values[1:])
    residuals = sample.values[0] - posterior.mean @ sample.values[1 + posterior.active]
    # Of each posterior variance, this much comes from the prior: it is the smoothing's bias.
    biases = (((posterior.root / posterior.scales).T @ whitened) ** 2).sum(0)
    found = []
    for direction, bias in zip(whitened.T, biases, strict=True):
        influence = direction @ basis
        sizes = np.add.reduceat(influence**2, starts).clip(min=np.finfo(float).tiny)
        pulls = (np.add.reduceat(basis * influence, starts, axis=1) ** 2).sum(0)
        kept = (1 - pulls / sizes).clip(min=LEAST_KEPT)
        noise = (np.add.reduceat(influence * residuals, starts) ** 2 / kept).sum() / sizes.sum()
        shares = sizes / sizes.sum()
        variance = noise * max(direction @ direction - bias, 0) + posterior.noise * bias
        found.append(
            stdtrit(max(shares @ kept / (shares @ shares), 1), 1 - LEVEL / 2) * variance**0.5
        )
    return np.array(found)
