"""Tick labels that read at a glance, whatever the units."""

from itertools import pairwise

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from .numerals import exact

SUFFIXES = {"T": 1e12, "B": 1e9, "M": 1e6}
GAP = 0.06  # inches between one label and the next


def tick_label(value: float, _place: float) -> str:
    for suffix, size in SUFFIXES.items():
        if size <= abs(value) < 1000 * size:
            return exact(value / size) + suffix
    return exact(value)


def spell_out_ticks(figure: Figure) -> None:
    """Write awkward ticks in full: a shared offset or multiplier would collide with the label."""
    for axes in figure.axes:
        for axis in filter(_is_awkward, (axes.yaxis, axes.xaxis)):
            low, high = sorted(axis.get_view_interval())
            ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
            axis.set_ticks([tick for tick in ticks if low <= tick <= high])
            axis.set_major_formatter(tick_label)
    for axes in figure.axes:
        if getattr(axes.xaxis.get_major_formatter(), "func", None) is tick_label:
            _thin(axes.xaxis, figure)


def _is_awkward(axis: Axis) -> bool:
    low, high = sorted(axis.get_view_interval())
    is_plain = isinstance(axis.get_major_formatter(), ScalarFormatter)
    is_usual = 1e-2 < max(abs(low), abs(high)) < min(1e4, 1000 * (high - low))
    return is_plain and len(axis.get_majorticklocs()) > 0 and not is_usual


def _thin(axis: Axis, figure: Figure) -> None:
    """Keep every second tick, or every third, if that is what it takes to part their labels."""
    low, high = sorted(axis.get_view_interval())
    ticks = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    for step in range(1, len(ticks) + 1):
        axis.set_ticks(ticks[::step])
        figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in axis.get_majorticklabels()]
        if all(right.x0 - left.x1 > GAP * figure.dpi for left, right in pairwise(boxes)):
            return
