"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable
from math import floor, log10

import numpy as np


def number(value: float, digits: int = 3) -> str:
    """Rounded to significant digits, in plain decimals unless it is tiny or huge."""
    if value and not 1e-4 <= abs(value) < 1e6:
        return _typeset(f"{value:.{digits - 1}e}")
    value = float(f"{value:.{digits}g}")
    places = digits - 1 - floor(log10(abs(value))) if value else 0
    return decimals(value, max(places, 0))


def exact(value: float) -> str:
    """A round number, with all the digits that it has."""
    value = float(f"{value:.13g}")
    if value and not 1e-4 <= abs(value) < 1e7:
        return _typeset(np.format_float_scientific(value, trim="-"))
    grouping = "," if abs(value) >= 1e4 else ""  # a year has no comma
    return f"{value:z{grouping}.13g}".replace("-", "−")


def _typeset(scientific: str) -> str:
    mantissa, exponent = scientific.split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def decimals(value: float, places: int = 1) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if 0.995 < share < 1 else f"{share:.0%}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def spans(numbers: Iterable[int], noun: str = "line", most: int = 40) -> str:
    """Such as "lines 1–4 and 9"."""
    ordered = np.unique(list(numbers))
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    names = [
        name
        for run in runs[:most]
        for name in (map(str, run) if len(run) < 3 else [f"{run[0]}–{run[-1]}"])
    ]
    names += [f"{sum(map(len, runs[most:])):,} more"] * (len(runs) > most)
    return f"{noun}{'s' * (len(ordered) > 1)} {listed(names)}"
