"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable
from math import floor, log10


def number(value: float, digits: int = 3) -> str:
    """Rounded to significant digits, in plain decimals unless it is tiny or huge."""
    if value and not 1e-5 <= abs(value) < 1e9:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    value = float(f"{value:.{digits}g}")
    places = digits - 1 - floor(log10(abs(value))) if value else 0
    return decimals(value, max(places, 0))


def decimals(value: float, places: int = 1) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
