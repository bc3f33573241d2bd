"""The model's mean, averaged over the rows with one or two inputs set to chosen values.

A feature is a product over its inputs. So it splits into a part from the inputs that are set and a
part from the row, and every setting can share one pass over the rows.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from .likelihoods import RECORDED
from .model import Model
from .terms import Term, inputs_of, stacked

STEP = 1e-4  # on a link's scale, for the slope of its inverse


class Averages(NamedTuple):
    values: Array  # (s,), one for each setting
    gradients: Array  # (k, s), by the model's coefficients


class Averager:
    """For any models of one table. It remembers each term's average, since they share most."""

    def __init__(self) -> None:
        self._known: dict[tuple[Term, frozenset[int], int | None], Array] = {}

    def __call__(
        self, model: Model, settings: dict[int, Array], slope: int | None = None
    ) -> Averages:
        """`settings` gives some inputs s values each. With `slope`, it is along that input."""
        count = max(map(len, settings.values()), default=1)
        own = [
            axis.features(settings[j]) if j in settings else np.ones((len(axis.table), count))
            for j, axis in enumerate(model.data.axes)
        ]
        chosen, mean = stacked(model.terms, own), model.likelihood.mean
        if model.likelihood.scale == RECORDED:  # the mean is linear, so average the features
            features = chosen * self._of_features(model, settings, slope)[:, None]
            level = model.centre if slope is None else 0
            return Averages(level + model.coefficients @ features, model.scale * features)

        values, gradients = np.zeros(count), np.zeros(chosen.shape)
        for rest, shares in _row_parts(model, model.terms, settings, slope):
            fits = model.centre + rest.T @ (model.coefficients[:, None] * chosen)
            values += shares @ mean(fits)
            gradients += (rest * shares) @ (mean(fits + STEP) - mean(fits - STEP)) / (2 * STEP)
        return Averages(values, model.scale * chosen * gradients)

    def _of_features(self, model: Model, held: Collection[int], slope: int | None) -> Array:
        keys = {term: (term, frozenset(held) & {*term.inputs}, slope) for term in model.terms}
        varying = [term for term in model.terms if slope is None or slope in term.inputs]
        if new := [term for term in varying if keys[term] not in self._known]:
            found = sum(rest @ shares for rest, shares in _row_parts(model, new, held, slope))
            parts = np.split(found, np.cumsum([len(term) for term in new])[:-1])
            self._known |= zip((keys[term] for term in new), parts, strict=True)
        return np.concatenate([self._known.get(key, np.zeros(len(t))) for t, key in keys.items()])


def _row_parts(
    model: Model, terms: list[Term], held: Collection[int], slope: int | None
) -> Iterator[tuple[Array, Array]]:
    """Blocks of features (k, m) without the factors of the held inputs, and their weights (m,).

    A row's slope is that between the input's nearest other values, below and above.
    """
    axes = model.data.axes
    counts = model.counts * (1 if slope is None else axes[slope].codes >= 0)
    for rows in model.noise.layout.blocks:
        tables = model.design.tables(rows, inputs_of(terms) - {*held})
        for j in held:
            tables[j] = np.ones((len(axes[j].table), len(rows)))
        shares = counts[rows] / counts.sum()
        if slope is None:
            yield stacked(terms, tables), shares
            continue
        axis = axes[slope]
        below, above = ((axis.codes[rows] + step).clip(0, len(axis.values) - 1) for step in (-1, 1))
        gaps = np.where(shares > 0, axis.values[above] - axis.values[below], 1)
        for codes, sign in (above, 1), (below, -1):
            tables[slope] = axis.at(codes)
            yield stacked(terms, tables), sign * shares / gaps
