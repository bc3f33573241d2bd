"""Rows that are copies of others, as when a table is pasted in twice. Other repeats are replicates.

A setting is one combination of the inputs. Replicates of a setting have the same response only by
rounding, or where responses pile up. Repeats that far outnumber that chance are copies.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.ndimage import rank_filter
from scipy.special import pdtrc

from gp_helpers import Array

from ..sampling import sample_rows
from .columns import FEW_LEVELS

LEVEL = 0.001
FAR_MORE = 3  # times as many as chance gives, since that chance is only roughly known
FITTED_ROWS = 2000  # plenty for one standard deviation
NEIGHBOURS = 50  # responses, among which the closest show the step of the rounding


def originals(settings: Array, y: Array) -> NDArray[np.intp]:
    """The place of each row's original, which may be itself. Like rows must be together."""
    places = np.arange(len(y))
    is_new_setting = np.append(True, _differ(settings[1:], settings[:-1]).any(1))
    starts = np.flatnonzero(is_new_setting | np.append(True, y[1:] != y[:-1]))
    counts = np.diff(starts, append=len(y))
    if counts.max() == 1 or _is_all_rounding(settings[starts], y[starts]):
        return places
    # By chance a count is even at most half the time, so a common factor soon rules chance out.
    kept = counts // (np.gcd.reduce(counts) if 0.5 ** len(counts) < LEVEL else 1)
    chances = _chances_of_repeating(is_new_setting.cumsum()[starts] - 1, y[starts], kept)
    is_unlikely = chances < 1 / FAR_MORE
    seen, expected = np.sum(kept[is_unlikely] > 1), chances[is_unlikely].sum()
    if seen > FAR_MORE * expected and pdtrc(seen - 1, expected) < LEVEL:
        kept[is_unlikely] = 1
    firsts = starts.repeat(counts)
    return firsts + (places - firsts) % kept.repeat(counts)


def _differ(a: Array, b: Array) -> NDArray[np.bool_]:
    return (a != b) & ~(np.isnan(a) & np.isnan(b))


def _is_all_rounding(settings: Array, y: Array) -> bool:
    """Whether least squares leaves under half a step of error, so replicates must tie."""
    steps, rows = np.diff(np.unique(y)), sample_rows(len(y), FITTED_ROWS)
    columns = [np.ones((len(rows), 1))]
    for column in np.nan_to_num(settings[rows]).T:
        levels = np.unique(column)
        columns.append(column[:, None] == levels if len(levels) <= FEW_LEVELS else column[:, None])
    X = np.hstack(columns)
    weights, _, rank, _ = np.linalg.lstsq(X, y[rows])
    squares = np.sum((y[rows] - X @ weights) ** 2)
    # Two outcomes are always that close to their mean.
    return len(steps) > 1 and squares <= max(len(rows) - int(rank), 1) * (steps.min() / 2) ** 2


def _chances_of_repeating(settings: NDArray[np.intp], y: Array, counts: NDArray) -> Array:
    """For each distinct row, that some other row of its setting has its response."""
    values, places = np.unique(y, return_inverse=True)
    gaps = np.diff(values, append=np.inf)  # one value off the grid, as a limit is, narrows two
    steps = rank_filter(gaps, 2, NEIGHBOURS, mode="constant", cval=np.inf)[places]
    by_setting = pd.Series(y).groupby(settings)
    spans = (by_setting.max() - by_setting.min()).to_numpy()
    spans = np.where(spans > 0, spans, np.median(spans[spans > 0]) if spans.any() else np.inf)
    sizes = np.bincount(settings, counts)[settings]
    by_rounding = 1 / (1 + spans[settings] / steps) if np.isfinite(steps).all() else 1
    by_piling = (np.bincount(places, counts)[places] - counts) / (counts.sum() - sizes).clip(min=1)
    return 1 - (1 - np.maximum(by_rounding, by_piling)) ** (sizes - 1)
