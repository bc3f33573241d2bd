"""One look for every figure."""

from collections.abc import Callable
from functools import wraps
from unicodedata import east_asian_width
from warnings import catch_warnings, filterwarnings

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gp_helpers import Array

LEVELS = "#0066a6", "#c24f00", "#007f5c", "#8e4a9e", "#a07800", "#d1437f", "#3a9fbf", "#555555"
HEIGHTS, SIGNED = "viridis", "RdBu_r"  # colour maps
PANEL = 3.6  # inches: two fill the page's column, and one fills a phone's
STYLE = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.06,
    "text.parse_math": False,  # a column may be called $x$
    "svg.fonttype": "none",
    "svg.hashsalt": "gp-report",
}


def styled[**P, R](draw: Callable[P, R]) -> Callable[P, R]:
    """Draw in our style, whatever the user's settings, and leave theirs as they were."""

    @wraps(draw)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.style.context(["default", STYLE]), catch_warnings():
            filterwarnings("ignore", "Glyph .* missing|.*does not support")  # see `Picture`
            return draw(*args, **kwargs)

    return wrapper


def panel(height: float = 3.0, width: float = PANEL) -> Axes:
    """A figure of its own, so that a narrow page can stack what a wide one sets side by side."""
    return Figure((width, height), layout="constrained").subplots()


def levels_for(*values: Array, signed: bool = False) -> Array:
    """Round contour levels that span all the values; about zero if `signed`."""
    low, high = min(v.min() for v in values), max(v.max() for v in values)
    if signed:
        low, high = -max(-low, high), max(-low, high)
    return np.asarray(MaxNLocator(14, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))


def _widths(text: str) -> Array:
    """How far each character ends from the start, in widths of a small Latin letter."""
    wide = (east_asian_width(c) in "WF" or c in "MWЖШЩЮ@%" for c in text)
    return np.cumsum(
        [
            1.9 if w else 1.25 if c.isupper() or c in "<>=+#~&mw0123456789" or c > "\u036f" else 1
            for c, w in zip(text, wide, strict=True)
        ]
    )


def breadth(text: str) -> float:
    return float(_widths(text)[-1]) if text else 0.0


def short(name: str, limit: float = 28) -> str:
    """A name, cut in the middle if it would not fit."""
    if breadth(name) <= limit:
        return name
    head, tail = (
        (_widths(part) <= share * (limit - 1)).sum()
        for part, share in [(name, 0.6), (name[::-1], 0.4)]
    )
    return f"{name[:head]}…{name[len(name) - tail :]}"


def wrapped(name: str, limit: float = 28) -> str:
    """A name on one line or two."""
    if breadth(name) <= limit:
        return name
    fits = int((_widths(name) <= limit).sum())
    cut = max(name.rfind(" ", 0, fits + 1), name.rfind("_", 0, fits)) + 1
    cut = cut if cut > fits / 2 else fits
    return f"{name[:cut].rstrip()}\n{short(name[cut:], limit)}"
