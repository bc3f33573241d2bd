"""One model under the sliders: its picture at any setting, and its log probability curve."""

from dataclasses import dataclass
from html import escape

import numpy as np
from PIL import Image
from scipy.linalg import LinAlgError

from gp_helpers import FLOOR, Array

from ...display.numerals import decimals, number
from ...display.style import short
from ..colours import COLOURS, OTHER
from ..fitting.fits import STEP_BUDGET, Fit
from .canvas import Canvas

REACH = 30  # sliders go this many times below and above the fit
DROPS = (0, 10, 100, 1000)  # the curve's grid lines, in nats below the fit


@dataclass(frozen=True)
class Frame:
    hypers: Array
    image: Image.Image
    log_prob: float  # NaN where the model cannot be computed


class Sweeps:
    def __init__(self, fit: Fit, canvas: Canvas) -> None:
        self.fit, self.canvas, self.colour = fit, canvas, COLOURS.get(fit.name, OTHER)
        plane = canvas.plane
        self.places = [0, 1, *(2 + j for j in plane.pair)]  # of the sliders, in hypers
        self.labels = ["σ", "η", *(f"ρ {short(plane.inputs[j], 14)}" for j in plane.pair)]
        if fit.name not in COLOURS:  # only its author knows what the others mean
            self.places = list(range(len(fit.hypers)))
            self.labels = ["σ", *(f"hypers[{place}]" for place in self.places[1:])]
        self.first = min(2, len(self.places) - 1)  # the slider whose curve is shown at first
        cost = fit.routes.cost(fit.scaled_hypers)
        self.patience = 4 * max(STEP_BUDGET, cost)
        self.stops = {place: self._stops(place, cost) for place in self.places}
        self._curve: tuple[tuple[float, ...], list[float]] = (), []

    def _stops(self, place: int, cost: float) -> Array:
        """Values from one end of a slider to the other, through the fit. Fewer if each is slow."""
        fit, side = self.fit, 8 if cost < 0.01 and self.fit.name in COLOURS else 3
        low = fit.scaled_hypers.copy()
        low[place] = min(max(low[place] / REACH, FLOOR), low[place])
        while fit.routes.cost(low) > max(0.15, 3 * cost):  # short rhos are costly on large tables
            low[place] = min(1.5 * low[place], fit.scaled_hypers[place])
        fitted, bottom = fit.hypers[place], low[place] * fit.units[place]
        count = round(side * np.log(fitted / bottom) / np.log(REACH) + 0.45)
        below = np.geomspace(bottom, fitted, count + 1)[:-1]
        return np.r_[below, np.geomspace(fitted, REACH * fitted, side + 1)]

    def _condition(self, hypers: Array) -> tuple[Fit, float]:
        moved = self.fit.at(hypers)
        try:
            if moved.routes.cost(moved.scaled_hypers) <= self.patience:
                return moved, moved.log_prob
        except LinAlgError:
            pass
        return moved, np.nan

    def frame(self, hypers: Array) -> Frame:
        moved, log_prob = self._condition(hypers)
        values = None if np.isnan(log_prob) else moved.predict(self.canvas.plane.points)
        return Frame(hypers, self.canvas.draw(values), log_prob)

    def along(self, place: int, hypers: Array) -> list[Array]:
        """These hyperparameters with one of them at each of its slider's stops."""
        moved = np.arange(len(hypers)) == place
        return [np.where(moved, value, hypers) for value in self.stops[place]]

    def readout(self, frame: Frame, place: int) -> str:
        """HTML: the log probability, and its curve along one slider with the others as they are."""
        key = place, *np.delete(frame.hypers, place)
        if key != self._curve[0]:  # a drag changes one value, so it works this out once
            self._curve = key, [self._condition(h)[1] for h in self.along(place, frame.hypers)]
        drop = self.fit.log_prob - frame.log_prob
        if np.isnan(drop):
            words = "These values are too extreme to compute."
        else:
            gap = f"{decimals(abs(drop))} {'below' if drop > 0 else 'above'} the fit"
            gap = "at the fit" if np.allclose(frame.hypers, self.fit.hypers, 1e-9, 0) else gap
            words = f"log probability <b>{decimals(frame.log_prob)}</b>, {gap}"
        return f'<div style="white-space:nowrap">{words}</div>{self._svg(frame, place)}'

    def _svg(self, frame: Frame, place: int) -> str:
        stops, label = self.stops[place], escape(self.labels[self.places.index(place)])

        def across(value: float) -> float:
            return 50 + 280 * np.log(value / stops[0]) / np.log(stops[-1] / stops[0])

        def down(drop: float) -> float:  # logarithmic, since drops run from 1 to many thousands
            return 10 + 64 * np.arcsinh(drop / 6) / np.arcsinh(1000 / 6)

        here = frame.hypers[place], frame.log_prob
        points = [p for p in [*zip(stops, self._curve[1], strict=True), here] if np.isfinite(p[1])]
        spots = {p: (across(p[0]), down(self.fit.log_prob - p[1])) for p in sorted(points)}
        line = " ".join(f"{x:.0f},{y:.1f}" for x, y in spots.values())
        parts = [
            f'<path d="M50 {down(d):.0f}H330" stroke="#8884"/>'
            f'<text x="44" y="{down(d) + 4:.0f}" text-anchor="end">{decimals(-d, 0)}</text>'
            for d in DROPS
        ]
        curve = f'<polyline points="{line}" fill="none" stroke="{self.colour}"/>'
        parts.append(f'<svg height="86">{curve}</svg>')  # which clips it above the labels
        if here in spots:
            x, y = spots[here][0], np.clip(spots[here][1], 4, 84)
            parts.append(f'<circle cx="{x:.0f}" cy="{y:.1f}" r="4" fill="{self.colour}"/>')
        texts = {50: ("start", number(stops[0], 2)), 330: ("end", number(stops[-1], 2))}
        for x, (anchor, text) in (texts | {190: ("middle", label)}).items():
            parts.append(f'<text x="{x}" y="100" text-anchor="{anchor}">{text}</text>')
        return (
            '<svg viewBox="0 0 340 106" width="100%" font-size="11" fill="currentColor" role="img" '
            f'aria-label="Log probability against {label}">{"".join(parts)}</svg>'
        )
