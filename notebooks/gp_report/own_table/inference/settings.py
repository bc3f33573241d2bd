"""The values of an input at which to quote or draw the fit."""

import numpy as np

from gp_helpers import Array

from ...sampling import sample_rows
from ..model.axes import Axis, Number
from ..model.model import Model

FEW_VALUES = 12  # a number with no more is quoted and drawn at its own values
LOW_MIDDLE_HIGH = 0.1, 0.5, 0.9
ACROSS_THE_RANGE = 0.025, 0.1, 0.3, 0.5, 0.7, 0.9, 0.975
ROWS = 20_000  # enough to tell which levels interact


def is_continuous(axis: Axis) -> bool:
    return isinstance(axis, Number) and len(axis.values) > FEW_VALUES


def values_of(axis: Axis, quantiles: tuple[float, ...]) -> Array:
    """All its values if they are few, or else round ones at those quantiles."""
    if not is_continuous(axis):
        return axis.values
    found = np.quantile(axis.values, quantiles, weights=axis.counts, method="inverted_cdf")
    if np.ptp(found) == 0:  # nearly every row has one value
        found = np.quantile(axis.values, quantiles, method="inverted_cdf")
    places = -int(np.floor(np.log10(np.diff(np.unique(found)).min() / 3)))
    low, high = axis.values[[0, -1]] * 10.0**places
    inside = np.rint(found * 10.0**places).clip(np.ceil(low), np.floor(high))
    return np.unique((inside / 10.0**places).round(places))


def telling_values(
    model: Model, j: int, inputs: tuple[int, ...], most: int, quantiles: tuple[float, ...]
) -> Array:
    """If they are too many, those at whose rows the interaction of `inputs` is plainest."""
    axis = model.data.axes[j]
    if len(values := values_of(axis, quantiles)) <= most:
        return values
    if isinstance(axis, Number):
        return values[np.linspace(0, len(values) - 1, most).round().astype(int)]
    rows = sample_rows(len(model.counts), ROWS)
    terms = [term for term in model.terms if term.inputs == inputs]
    squares = (model.predict(model.data.x[rows], terms) / model.sds[rows]) ** 2
    sizes = np.bincount(axis.codes[rows], model.counts[rows] * squares, len(values))
    return np.sort(values[np.argsort(-sizes, kind="stable")[:most]])


def members(axis: Axis, column: Array, values: Array) -> np.ndarray:
    """Which rows (values, rows) belong to each value: its own, or for a number the nearest."""
    if not isinstance(axis, Number):
        return column == values[:, None]
    nearest = np.abs(column - values[:, None]).argmin(0)
    return (nearest == np.arange(len(values))[:, None]) & ~np.isnan(column)
