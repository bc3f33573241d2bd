"""`Explorer`: both covariances' contours under sliders, live in Jupyter or as exported frames."""

import os
from base64 import b64encode
from collections.abc import Iterable
from functools import cached_property, partial
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from gp_helpers import FLOOR, Array, as_cases

from ..display.channels import EXPORTING, FRAMES
from ..display.outputs import encode, plain_html
from ..display.plane import Plane
from ..display.style import levels_for
from ..engine.terms import INTERCEPT_SD
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, Fit, fit_gp
from ..fitting.scaling import Scaling
from ..numerals import number
from .canvas import Canvas
from .sweeps import Sweeps

CAPTION = (
    "Each model has its own sliders. Shorten a ρ and the surface chases single cases; lengthen it "
    "and the surface straightens along that input. Raise σ or lower η and it flattens. The curve "
    "shows the log probability, less the fit's, along the slider last moved: a sharp peak means "
    "that the data pin that value down. Heights off the colour scale take its end colours."
)
ALT = "Contours of the additive GP (left) and the non-additive GP (right) at their fitted values."


class Explorer:
    """Fits both covariances, unless it is given `fits`. `.widget` is its ipywidgets box."""

    def __init__(
        self,
        x_train: ArrayLike,
        y_train: ArrayLike,
        fits: Iterable[Fit] | None = None,
        plane: Plane | None = None,
        response: str | None = None,
    ) -> None:
        x, y = as_cases(x_train, y_train)
        if x.shape[1] < 2:
            raise ValueError("x_train has one column, but contours need two inputs")
        names = getattr(x_train, "columns", [f"x{j + 1}" for j in range(x.shape[1])])
        plane = plane or Plane.through(x, list(map(str, names)))
        response = response or str(getattr(y_train, "name", None) or "y")
        fits = list(fits or _fit_both(x, y))
        levels = levels_for(*(fit.predict(plane.points) for fit in fits), np.percentile(y, [5, 95]))
        canvas = Canvas(plane, x, levels, response)
        self.models, self.caption = [Sweeps(fit, canvas) for fit in fits], CAPTION + plane.held

    @cached_property
    def panels(self) -> list["Panel"]:
        return [Panel(model) for model in self.models]

    @cached_property
    def widget(self) -> widgets.VBox:
        layout = {"flex_flow": "row wrap", "grid_gap": "16px"}
        row = widgets.Box([panel.box for panel in self.panels], layout=layout)
        caption = widgets.HTML(f'<p style="line-height:1.4"><em>{escape(self.caption)}</em></p>')
        return widgets.VBox([row, caption], layout={"max_width": "780px"})

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """A still picture, with the widget for a live notebook or with frames for the report."""
        stills = [np.array(m.frame(m.fit.hypers).image.convert("RGB")) for m in self.models]
        still = encode(Image.fromarray(np.hstack(stills)).quantize())
        bundle: dict[str, Any] = {"image/png": b64encode(still).decode(), "text/plain": ALT}
        if os.environ.get(EXPORTING):
            bundle[FRAMES] = {"caption": self.caption, "models": list(map(_frames, self.models))}
        else:
            bundle = self.widget._repr_mimebundle_() | bundle
        return bundle, {"image/png": {"width": 720, "alt": ALT}}


class Panel:
    """One model's widgets. A move redraws this panel alone."""

    def __init__(self, model: Sweeps) -> None:
        self.model, self.hypers, self.last = model, model.fit.hypers.copy(), model.places[2]
        self.image = widgets.Image(format="png", layout={"width": "100%", "margin": "0"})
        self.readout = widgets.HTML()
        self.sliders = {}
        for place, label in zip(model.places, model.labels, strict=True):
            # The browser snaps a slider to its steps, so the fit has to lie on one.
            low, home, high = np.log10(
                [model.stops[place][0], self.hypers[place], model.stops[place][-1]]
            )
            step = (high - home) / 100
            slider = self.sliders[place] = widgets.FloatLogSlider(
                self.hypers[place],
                min=home - step * int((home - low) / step + 1e-6),
                max=high,
                step=step,
                description=plain_html(escape(label), "span"),
                description_allow_html=True,
                readout_format=".3g",
                style={"handle_color": model.colour},
                layout={"width": "auto"},
            )
            slider.observe(partial(self._moved, place), "value")
        self.button = widgets.Button(description="Back to the fit")
        self.button.on_click(self._reset)
        title = widgets.HTML(f'<b style="color:{model.colour}">{model.fit.name}</b>')
        parts = [title, self.image, *self.sliders.values(), self.readout, self.button]
        self.box = widgets.VBox(parts, layout={"flex": "1 1 300px", "max_width": "370px"})
        self._redraw()

    def _moved(self, place: int, change: dict[str, Any]) -> None:
        # A slider's view echoes its value back, slightly rounded. That is no move.
        if not np.isclose(change["new"], self.hypers[place], rtol=1e-4, atol=0):
            self.hypers[place], self.last = change["new"], place
            self._redraw()

    def _reset(self, _: widgets.Button) -> None:
        self.hypers = self.model.fit.hypers.copy()  # first, so that the sliders cause no redraws
        for place, slider in self.sliders.items():
            slider.value = self.hypers[place]
        self._redraw()

    def _redraw(self) -> None:
        frame = self.model.frame(self.hypers.copy())
        self.image.value = encode(frame.image, compress_level=1)
        self.readout.value = self.model.readout(frame, self.last)


def _fit_both(x: Array, y: Array) -> list[Fit]:
    """In the data's own units, as the assignment has it, if its fixed numbers suit them."""
    suits = min(y.std(), *x.std(0)) > 10 * FLOOR and np.abs(y).max() < 3 * INTERCEPT_SD
    scaling = Scaling.none(x) if suits else Scaling.standard(x, y)
    return [fit_gp(name, x, y, scaling) for name in (ADDITIVE, NON_ADDITIVE)]


def _frames(model: Sweeps) -> dict[str, Any]:
    """Every stop of every slider, with the others at the fit."""
    sliders = []
    for place, label in zip(model.places, model.labels, strict=True):
        frames = []
        for frame in map(model.frame, model.along(place, model.fit.hypers)):
            webp = encode(frame.image, "webp", lossless=True, method=1, quality=0)
            frames.append(
                {
                    "image": f"data:image/webp;base64,{b64encode(webp).decode()}",
                    "value": number(frame.hypers[place]),
                    "readout": model.readout(frame, place),
                }
            )
        home = int(np.abs(model.stops[place] - model.fit.hypers[place]).argmin())
        sliders.append({"label": label, "home": home, "frames": frames})
    return {"name": model.fit.name, "colour": model.colour, "sliders": sliders}
