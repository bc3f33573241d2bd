"""One look for every figure. Each model keeps its colour."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gp_helpers import Array

from ..fitting.fits import ADDITIVE, COMBINED, NON_ADDITIVE, SPLINE, TRUTH
from ..numerals import exact

COLOURS = {
    ADDITIVE: "#0066a6",
    NON_ADDITIVE: "#c24f00",
    COMBINED: "#8e4a9e",
    SPLINE: "#007f5c",
    TRUTH: "#222222",
}
HEIGHTS, SIGNED, SPREADS = "viridis", "RdBu_r", "magma_r"  # colour maps
WIDTH = 7.2  # inches
STYLE = {
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a column may be called $x$
}
P = ParamSpec("P")
R = TypeVar("R")


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Draw in our style, whatever the user's settings, and leave theirs as they were."""

    @wraps(draw)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.style.context(["default", STYLE]):
            return draw(*args, **kwargs)

    return wrapper


def panels(rows: int, columns: int, height: float, **shared: Any) -> tuple[Figure, Any]:
    """A figure and its axes, as a flat array."""
    figure = Figure((WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared).ravel()


def spell_out_ticks(figure: Figure) -> None:
    """Write awkward ticks in full: a shared offset or multiplier would collide with the label."""
    for axes in figure.axes:
        for axis in axes.xaxis, axes.yaxis:
            low, high = axis.get_view_interval()
            size = max(abs(low), abs(high))
            if len(axis.get_majorticklocs()) and not 1e-2 < size < min(1e4, 100 * abs(high - low)):
                ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
                ticks = [tick for tick in ticks if low <= tick <= high]
                axis.set_ticks(ticks[:: 2 if axis is axes.xaxis and len(ticks) > 2 else 1])
                axis.set_major_formatter(lambda tick, _: exact(tick))


def levels_for(*values: Array, signed: bool = False) -> Array:
    """Round contour levels that span all the values; about zero if `signed`."""
    low, high = min(v.min() for v in values), max(v.max() for v in values)
    if signed:
        low, high = -max(-low, high), max(-low, high)
    return np.asarray(MaxNLocator(14, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))


def short(name: str, limit: int = 28) -> str:
    """A column's name, cut in the middle if it would not fit beside an axis."""
    return name if len(name) <= limit else f"{name[: limit // 2]}…{name[1 - limit // 2 :]}"
