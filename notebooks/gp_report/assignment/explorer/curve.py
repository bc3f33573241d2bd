"""The log probability along one slider, as a small SVG."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ...display.numerals import decimals, number

DROPS = 0, 10, 100, 1000  # the grid lines, in nats below the fit


class Layout(NamedTuple):
    """In the drawing's units. The page's script places its points by these too."""

    left: float = 50
    width: float = 280
    top: float = 10
    bottom: float = 84
    # Drops run from 1 to many thousands, so the scale is logarithmic beyond this many nats.
    knee: float = 6
    stretch: float = 11


LAYOUT = Layout()


def curve(label: str, stops: Array, colour: str, points: Sequence[tuple[float, float]] = ()) -> str:
    """Points are a slider's value and the drop there. A dot marks the last."""
    left, width, top, bottom, knee, stretch = LAYOUT

    def across(value: float) -> float:
        return left + width * np.clip(np.log(value / stops[0]) / np.log(stops[-1] / stops[0]), 0, 1)

    def down(drop: float) -> float:
        return top + stretch * np.arcsinh(drop / knee)

    known = sorted(point for point in points if np.isfinite(point[1]))
    line = " ".join(f"{across(value):.0f},{down(drop):.1f}" for value, drop in known)
    x, y = left, -bottom  # out of sight
    if points and points[-1] in known:
        x, y = across(points[-1][0]), np.clip(down(points[-1][1]), 4, bottom)
    grid = "".join(
        f'<path d="M{left} {down(drop):.0f}h{width}" stroke="#8884"/>'
        f'<text x="{left - 6}" y="{down(drop) + 4:.0f}" text-anchor="end">'
        f"{decimals(-drop, 0)}</text>"
        for drop in DROPS
    )
    texts = {"start": number(stops[0], 2), "middle": escape(label), "end": number(stops[-1], 2)}
    labels = "".join(
        f'<text x="{left + i * width / 2:.0f}" y="100" text-anchor="{anchor}">{text}</text>'
        for i, (anchor, text) in enumerate(texts.items())
    )
    return (
        '<svg viewBox="0 0 340 106" width="100%" font-size="11" fill="currentColor" role="img" '
        f'aria-label="Log probability against {escape(label)}">{grid}{labels}'
        # The inner drawing clips the line above the labels.
        f'<svg height="{bottom + 2}"><polyline points="{line}" fill="none" stroke="{colour}"/>'
        f'</svg><circle cx="{x:.0f}" cy="{y:.1f}" r="4" fill="{colour}"/></svg>'
    )
