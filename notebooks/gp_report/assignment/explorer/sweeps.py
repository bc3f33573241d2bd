"""One model under the sliders: its picture at any setting, and its log probability curve."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image
from scipy.linalg import LinAlgError

from gp_helpers import FLOOR, Array

from ...display.numerals import decimals, number
from ...display.style import short
from ..colours import COLOURS, OTHER
from ..fitting.fits import STEP_BUDGET, Fit
from ..fitting.search import EXPLORED_CASES
from .canvas import Canvas
from .curve import curve

REACH = 30  # sliders go this many times below and above the fit
MARGIN = 2  # and this many times past the peak from all ones


@dataclass(frozen=True)
class Frame:
    hypers: Array
    image: Image.Image
    log_prob: float  # NaN where the model cannot be computed
    mse: float | None  # on the test cases, if there are any


class Sweeps:
    def __init__(self, fit: Fit, canvas: Canvas, test: tuple[Array, Array] | None) -> None:
        self.fit, self.canvas, self.colour = fit, canvas, COLOURS.get(fit.name, OTHER)
        self.test, plane = test, canvas.plane
        is_quick = fit.name in COLOURS and len(fit.y) <= EXPLORED_CASES
        self.from_ones = fit.from_ones() if is_quick else None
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
        stops = np.r_[below, np.geomspace(fitted, REACH * fitted, side + 1)]
        if self.from_ones:
            other, floor = self.from_ones.hypers[place], FLOOR * fit.units[place]
            if other > stops[-1]:
                stops = np.r_[stops, other, MARGIN * other]
            elif other < stops[0]:
                stops = np.unique(np.r_[max(other / MARGIN, floor), other, stops])
        return stops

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
        if np.isnan(log_prob):
            return Frame(hypers, self.canvas.draw(None), log_prob, None)
        image = self.canvas.draw(moved.predict(self.canvas.plane.points))
        return Frame(hypers, image, log_prob, moved.mse(*self.test) if self.test else None)

    def along(self, place: int, hypers: Array) -> list[Array]:
        """These hyperparameters with one of them at each of its slider's stops."""
        moved = np.arange(len(hypers)) == place
        return [np.where(moved, value, hypers) for value in self.stops[place]]

    def readout(self, frame: Frame, place: int) -> str:
        """HTML: the log probability, and its curve along one slider with the others as they are."""
        key = place, *np.delete(frame.hypers, place)
        if key != self._curve[0]:  # a drag changes one value, so it works this out once
            self._curve = key, [self._condition(h)[1] for h in self.along(place, frame.hypers)]
        drops = self.fit.log_prob - np.r_[self._curve[1], frame.log_prob]
        points = list(zip([*self.stops[place], frame.hypers[place]], drops, strict=True))
        svg = curve(self.labels[self.places.index(place)], self.stops[place], self.colour, points)
        return f'<div style="white-space:nowrap;line-height:1.4">{self._words(frame)}</div>{svg}'

    def _words(self, frame: Frame) -> str:
        drop = self.fit.log_prob - frame.log_prob
        if np.isnan(drop):
            return "These values are too extreme to compute."
        gap = f"{decimals(abs(drop))} {'below' if round(drop, 1) >= 0 else 'above'} the fit"
        gap = "at the fit" if np.allclose(frame.hypers, self.fit.hypers, 1e-9, 0) else gap
        error = "" if frame.mse is None else f"<br>test MSE <b>{number(frame.mse)}</b>"
        return f"log probability <b>{decimals(frame.log_prob)}</b>, {gap}{error}"

    @cached_property
    def still(self) -> Frame:
        return self.frame(self.fit.hypers)

    @property
    def setting(self) -> str:
        """What the still picture shows."""
        values = map(number, self.fit.hypers[self.places])
        named = ", ".join(map("{} = {}".format, self.labels, values, strict=True))
        error = "" if self.still.mse is None else f", test MSE {number(self.still.mse)}"
        return f"At the fit: {named}. Log probability {decimals(self.still.log_prob)}{error}."
