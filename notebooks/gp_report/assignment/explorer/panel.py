"""One model's live widgets."""

import asyncio
import time
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython

from ...display.markup import encode, plain_html
from ...display.style import breadth
from ..fitting.fits import Fit
from .sweeps import Sweeps

STEPS = 100  # from the fit to a slider's top
ECHO = 0.51  # of a step: half, and a little for rounding


class Panel:
    """One model's widgets. A move redraws this panel alone."""

    def __init__(self, model: Sweeps) -> None:
        self.model, self.hypers, self.last = (
            model,
            model.fit.hypers.copy(),
            model.places[model.first],
        )
        self.waiting, self.seconds = False, 0.0  # for the next drawing; that the last one took
        room = f"{2 + max(map(breadth, model.labels)):.0f}ch"
        self.image = widgets.Image(format="png", layout={"width": "100%", "margin": "0"})
        self.readout = widgets.HTML()
        self.sliders = {}
        for place, label in zip(model.places, model.labels, strict=True):
            # The browser snaps a slider to its steps, so the fit has to lie on one.
            low, home, high = np.log10(
                [model.stops[place][0], self.hypers[place], model.stops[place][-1]]
            )
            step = (high - home) / STEPS
            slider = self.sliders[place] = widgets.FloatLogSlider(
                self.hypers[place],
                min=home - step * int((home - low) / step + 1e-6),
                max=high,
                step=step,
                description=plain_html(escape(label), "span"),
                description_allow_html=True,
                readout_format=".3g",
                style={"handle_color": model.colour, "description_width": room},
                layout={"width": "auto"},
            )
            slider.observe(partial(self._moved, place), "value")
        self.button = widgets.Button(description="Back to the fit")
        self.button.on_click(lambda _: self._jump(model.fit))
        self.buttons = [widgets.Button(description="Climb"), self.button]
        self.buttons[0].on_click(lambda _: self._jump(model.fit.at(self.hypers).climbed()))
        if other := model.from_ones:
            self.buttons.append(widgets.Button(description="Peak from all ones"))
            self.buttons[-1].on_click(lambda _: self._jump(other))
        for button in self.buttons:
            button.layout.width = "auto"
        buttons = widgets.Box(self.buttons, layout={"flex_flow": "row wrap"})
        title = widgets.HTML(f'<b style="color:{model.colour}">{escape(model.fit.name)}</b>')
        parts = [title, self.image, *self.sliders.values(), self.readout, buttons]
        self.box = widgets.VBox(parts, layout={"flex": "1 1 300px", "max_width": "370px"})
        self._redraw()

    def _moved(self, place: int, change: dict[str, Any]) -> None:
        # A slider echoes a value that it is given, as the nearest of its steps. That is no move.
        slider = self.sliders[place]
        shown = np.clip(np.log10(self.hypers[place]), slider.min, slider.max)
        if abs(np.log10(change["new"]) - shown) > ECHO * slider.step:
            self.hypers[place], self.last = change["new"], place
            self._redraw_soon()

    def _jump(self, fit: Fit) -> None:
        self.hypers = fit.hypers.copy()  # first, so that the sliders cause no redraws
        for place, slider in self.sliders.items():
            slider.value = self.hypers[place]
        self._redraw()

    def _redraw_soon(self) -> None:
        """A kernel first takes in the moves that have queued up, and then draws only the latest."""
        if not hasattr(get_ipython(), "kernel") or (loop := _running_loop()) is None:
            self._redraw()
        elif not self.waiting:
            self.waiting = True
            loop.call_later(min(0.02 + self.seconds, 0.3), self._redraw)

    def _redraw(self) -> None:
        self.waiting, start = False, time.perf_counter()
        frame = self.model.frame(self.hypers.copy())
        self.image.value = encode(frame.image, compress_level=1)
        self.readout.value = self.model.readout(frame, self.last)
        self.seconds = time.perf_counter() - start


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
