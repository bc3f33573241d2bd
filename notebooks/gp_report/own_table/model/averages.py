"""The model's mean, averaged over the rows with one or two inputs set to chosen values.

A feature is a product over its inputs. So it splits into a part from the inputs that are set and a
part from the row, and every setting can share one pass over the rows.
"""

from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from .likelihoods import RECORDED
from .model import Model
from .noise import BLOCK
from .terms import stacked

STEP = 1e-4  # on a link's scale, for the slope of its inverse


class Averages(NamedTuple):
    values: Array  # (s,), one for each setting
    gradients: Array  # (k, s), by the model's coefficients


def averages(model: Model, x: Array, weights: Array, settings: dict[int, Array]) -> Averages:
    """The weighted sum of the means at rows x. `settings` gives some inputs s values each."""
    axes, count = model.data.axes, max(map(len, settings.values()), default=1)
    own = [
        axis.features(settings[j]) if j in settings else np.ones((len(axis.table), count))
        for j, axis in enumerate(axes)
    ]
    chosen, mean = stacked(model.terms, own), model.likelihood.mean
    coefficients = model.coefficients[:, None] * chosen
    values, gradients = np.zeros(count), np.zeros(chosen.shape)
    for rows in np.array_split(np.arange(len(x)), 1 + len(x) // BLOCK):
        tables = model.tables(x[rows], ones_for=settings)
        rest, shares = stacked(model.terms, tables), weights[rows]
        if model.likelihood.scale == RECORDED:  # the mean is linear, so add up the rows first
            values += model.centre * shares.sum() + (rest @ shares) @ coefficients
            gradients += (rest @ shares)[:, None]
        else:
            fits = model.centre + rest.T @ coefficients
            values += shares @ mean(fits)
            gradients += (rest * shares) @ (mean(fits + STEP) - mean(fits - STEP)) / (2 * STEP)
    return Averages(values, model.scale * chosen * gradients)
