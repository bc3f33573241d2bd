"""Orders in time along which the noise may be correlated. None comes from the file's own order."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ..model.axes import Axis, Codes, Number
from ..model.noise import Layout

NEARLY_ALL = 0.9  # of the rows: an order may leave the rest tied
FULL_GRID = 0.5  # of the cells of two inputs, such as year and month, that must hold a row


class Timeline(NamedTuple):
    layout: Layout
    inputs: tuple[int, ...]  # those that make the order, slowest first


def along(counts: Array, time: Array, series: Codes | None = None, joined: bool = False) -> Layout:
    """Each series has its own run of times. If `joined`, each starts where the last one ends.

    A row with no time is a series by itself.
    """
    series = np.zeros(len(time), np.intp) if series is None else series
    series = np.where(np.isnan(time), series.max() + np.isnan(time).cumsum(), series)
    time = np.nan_to_num(time)
    times, steps = np.unique(time, return_inverse=True)
    keys, units = np.unique(series * len(times) + steps, return_inverse=True)
    gaps, continues = np.diff(times[keys % len(times)]), np.diff(keys // len(times)) == 0
    step = np.median(gaps[continues]) if continues.any() else 1.0
    gaps = np.where(continues, gaps / step, 1 if joined else np.inf)
    return Layout(counts, units, np.append(np.inf, gaps))


def grouped(counts: Array, labels: Array, time: Array | None) -> Layout:
    groups = np.unique(labels, return_inverse=True)[1]
    layout = along(counts, np.zeros(len(groups)) if time is None else time, groups)
    return Layout(counts, layout.units, layout.gaps, groups)


def timelines(axes: list[Axis], x: Array, counts: Array, time: Array | None) -> Iterator[Timeline]:
    """Given `time`: it alone, and within each input that tells its ties apart.

    Otherwise: each input that orders the rows, and each two that do so together.
    """
    n, distinct = len(x), [len(np.unique(column)) for column in x.T]

    def orders(layout: Layout) -> bool:
        assert layout.gaps is not None
        return len(layout.gaps) >= NEARLY_ALL * n

    def within(j: int, time: Array, times: int) -> Iterator[Layout]:
        if max(times, distinct[j]) < NEARLY_ALL * n <= times * distinct[j] <= n / FULL_GRID:
            for joined in {False, isinstance(axes[j], Number)}:
                if orders(layout := along(counts, time, axes[j].codes, joined)):
                    yield layout

    if time is not None:
        yield Timeline(along(counts, time), ())
        for j in range(len(axes)):
            yield from (Timeline(one, (j,)) for one in within(j, time, len(np.unique(time))))
        return
    numbers = [j for j, axis in enumerate(axes) if isinstance(axis, Number)]
    yield from (
        Timeline(along(counts, x[:, j]), (j,)) for j in numbers if distinct[j] >= NEARLY_ALL * n
    )
    for j, k in permutations(range(len(axes)), 2):
        if k in numbers:
            yield from (Timeline(one, (j, k)) for one in within(j, x[:, k], distinct[k]))


def neighbours_z(residuals: Array, layout: Layout) -> float:
    """How alike each residual is to the one before it, in standard errors (Durbin and Watson)."""
    assert layout.units is not None and layout.gaps is not None
    means = np.bincount(layout.units, residuals) / np.sqrt(np.bincount(layout.units))
    products = (means[1:] * means[:-1])[np.isfinite(layout.gaps[1:])]
    return float(products.sum() / (np.sqrt(products @ products) or 1.0))
