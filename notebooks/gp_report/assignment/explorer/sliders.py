"""`Explorer`: a model's contours under sliders, live in Jupyter or as exported frames."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from gp_helpers import FLOOR, INTERCEPT_SD, Array, as_cases, gp_find_hypers

from ...display.channels import EXPORTING, FRAMES, MARK
from ...display.numerals import listed, number
from ...display.outputs import plain_html
from ...display.pictures import data_url, encode
from ...display.plane import Plane
from ...display.style import levels_for
from ..accelerated.covariances import accelerated
from ..fitting.fits import ADDITIVE, COVARIANCES, NON_ADDITIVE, Fit, fit_gp
from ..fitting.plain import PlainRoute, count_hypers
from ..fitting.scaling import Scaling
from ..fitting.search import best_hypers
from .canvas import Canvas
from .panel import Panel
from .sweeps import Sweeps

CAPTION = (
    "Move a slider and watch the surface. The curve below shows what the move costs in log "
    "probability: a sharp peak means that the data pin that value down."
)


class Explorer:
    """Fits both covariances, unless given `fits` or a `covf`. `.widget` is its ipywidgets box.

    `pair` picks the two inputs to draw, by name or place. `hypers` starts the search for a `covf`.
    """

    def __init__(
        self,
        x_train: ArrayLike,
        y_train: ArrayLike,
        fits: Iterable[Fit] | None = None,
        covf: Callable | None = None,
        pair: Sequence[int | str] | None = None,
        hypers: ArrayLike | None = None,
    ) -> None:
        x, y = as_cases(x_train, y_train)
        if x.shape[1] < 2:
            raise ValueError("x_train has one column, but contours need two inputs")
        names = list(
            map(str, getattr(x_train, "columns", [f"x{j + 1}" for j in range(x.shape[1])]))
        )
        drawn = _pair(pair, names)
        fits = [*(fits or []), *([_fit_own(x, y, covf, hypers)] if covf else [])] or _fit_both(x, y)
        is_slow = any(isinstance(fit.routes, PlainRoute) for fit in fits)  # called pair by pair
        plane = Plane.through(x, names, drawn, side=17 if is_slow else 51)
        levels = levels_for(*(fit.predict(plane.points) for fit in fits), np.percentile(y, [5, 95]))
        canvas = Canvas(plane, x, levels, str(getattr(y_train, "name", None) or "y"))
        self.models, self.caption = [Sweeps(fit, canvas) for fit in fits], CAPTION + plane.held

    @cached_property
    def panels(self) -> list[Panel]:
        return [Panel(model) for model in self.models]

    @cached_property
    def widget(self) -> widgets.VBox:
        layout = {"flex_flow": "row wrap", "grid_gap": "16px"}
        row = widgets.Box([panel.box for panel in self.panels], layout=layout)
        caption = widgets.HTML(
            plain_html(f'<p style="line-height:1.4"><em>{escape(self.caption)}</em></p>')
        )
        return widgets.VBox([row, caption], layout={"max_width": "780px"})

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """A still picture, with the widget for a live notebook or with frames for the report."""
        stills = [np.array(m.frame(m.fit.hypers).image.convert("RGB")) for m in self.models]
        still = encode(Image.fromarray(np.hstack(stills)).quantize())
        alt = f"Contours at the fitted values, for {listed(m.fit.name for m in self.models)}."
        bundle: dict[str, Any] = {"image/png": b64encode(still).decode(), "text/plain": alt}
        if os.environ.get(EXPORTING):
            bundle[FRAMES] = {"caption": self.caption, "models": list(map(_frames, self.models))}
        else:
            bundle = self.widget._repr_mimebundle_() | bundle
        return bundle, {
            "image/png": {"width": 360 * len(stills), "alt": alt},
            MARK: {"still": True},
        }


def _pair(pair: Sequence[int | str] | None, names: list[str]) -> tuple[int, int]:
    chosen = (0, 1) if pair is None else pair
    places = [names.index(j) if j in names else j for j in chosen]
    if len(set(places)) != 2 or len(places) != 2 or not set(places) <= set(range(len(names))):
        raise ValueError(f"pair must be two of the inputs {names}, by name or place, not {pair!r}")
    return int(places[0]), int(places[1])


def _fit_own(x: Array, y: Array, covf: Callable, start: ArrayLike | None) -> Fit:
    if start is None and hasattr(covf, "given"):
        start = best_hypers(x, y, covf)
    hypers = gp_find_hypers(x, y, covf, np.ones(count_hypers(covf, x)) if start is None else start)
    built_in = (name for name, cov in COVARIANCES.items() if covf in (cov, accelerated(cov)))
    name = next(built_in, getattr(covf, "__name__", "your covariance"))
    return Fit(name, x, y, hypers, covf=covf)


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
                    "image": data_url(webp, "webp"),
                    "value": number(frame.hypers[place]),
                    "readout": model.readout(frame, place),
                }
            )
        home = int(np.abs(model.stops[place] - model.fit.hypers[place]).argmin())
        sliders.append({"label": label, "home": home, "frames": frames})
    return {
        "name": model.fit.name,
        "colour": model.colour,
        "sliders": sliders,
        "first": model.first,
    }
