"""`Explorer`: a model's contours under sliders, in Jupyter and on an exported page."""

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

from gp_helpers import Array, _checked_test, as_cases, gp_find_hypers

from ...display.channels import EXPORTING, MARK
from ...display.markup import encode, plain_html
from ...display.numerals import listed
from ...display.plane import Plane
from ...display.style import levels_for
from ..accelerated.covariances import accelerated
from ..fitting.fits import COVARIANCES, Fit
from ..fitting.own_covariance import find_hypers
from ..fitting.plain import PlainRoute
from ..fitting.search import best_hypers
from ..fitting.units import fit_both
from .canvas import Canvas, captioned
from .page import page
from .panel import Panel
from .sweeps import Sweeps

CAPTION = (
    "Move a slider and watch the surface. The curve shows the log probability along that slider: "
    "a sharp peak means that the data pin the value down."
)
SIDES = 13, 25, 49, 97  # each halves the spacing of the last
HALF_A_BAND = 1 / 28  # of colour, as a share of the response's range

type Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's data and its metadata


class Explorer:
    """Fits both covariances, unless given `fits` or a `covf`. `.widget` is its ipywidgets box.

    `pair` picks the two inputs to draw, by name or place. `hypers` starts the search for a `covf`.
    With test cases, it shows their mean squared error too.
    """

    def __init__(
        self,
        x_train: ArrayLike,
        y_train: ArrayLike,
        fits: Iterable[Fit] | None = None,
        covf: Callable | None = None,
        pair: Sequence[int | str] | None = None,
        hypers: ArrayLike | None = None,
        *,
        x_test: ArrayLike | None = None,
        y_test: ArrayLike | None = None,
    ) -> None:
        x, y = as_cases(x_train, y_train)
        if x.shape[1] < 2:
            raise ValueError("x_train has one column, but contours need two inputs")
        names = list(
            map(str, getattr(x_train, "columns", [f"x{j + 1}" for j in range(x.shape[1])]))
        )
        drawn, test = _pair(pair, names), _test_cases(x_test, y_test, x_train)
        fits = [*(fits or []), *([_fit_own(x, y, covf, hypers)] if covf else [])] or fit_both(x, y)
        plane = Plane.through(x, names, drawn)
        if slow := next((fit for fit in fits if isinstance(fit.routes, PlainRoute)), None):
            plane = Plane.through(x, names, drawn, (_side(slow, drawn[0]), _side(slow, drawn[1])))
        levels = levels_for(*(fit.predict(plane.points) for fit in fits), np.percentile(y, [5, 95]))
        canvas = Canvas(plane, x, levels, str(getattr(y_train, "name", None) or "y"))
        self.models = [Sweeps(fit, canvas, test) for fit in fits]
        self.caption = CAPTION + plane.held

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
        return _Box(self._without_kernel, [row, caption], layout={"max_width": "780px"})

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        exporting = os.environ.get(EXPORTING)
        return self._without_kernel() if exporting else self.widget._repr_mimebundle_()

    def _without_kernel(self) -> Bundle:
        """HTML for a saved notebook or a page, and one picture for readers that take no HTML."""
        stills = [captioned(m.still.image, f"{m.fit.name}\n{m.setting}") for m in self.models]
        tallest = max(still.height for still in stills)
        sheet = Image.new("RGB", (len(stills) * stills[0].width, tallest), "white")
        for i, still in enumerate(stills):
            sheet.paste(still, (i * still.width, 0))
        alt = f"Contours at the fitted values, for {listed(m.fit.name for m in self.models)}."
        data = {
            "text/html": page(self.models, self.caption, bool(os.environ.get(EXPORTING))),
            "image/png": b64encode(encode(sheet.quantize())).decode(),
            "text/plain": alt,
        }
        return data, {"image/png": {"width": 360 * len(stills), "alt": alt}, MARK: {"still": True}}


class _Box(widgets.VBox):
    """Shows itself together with what a reader sees once its kernel is gone."""

    def __init__(self, stand_by: Callable[[], Bundle], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.stand_by = stand_by

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        data, metadata = self.stand_by()
        return super()._repr_mimebundle_(**options) | data, metadata


def _pair(pair: Sequence[int | str] | None, names: list[str]) -> tuple[int, int]:
    chosen = (0, 1) if pair is None else pair
    places = [names.index(j) if j in names else j for j in chosen]
    if len(set(places)) != 2 or len(places) != 2 or not set(places) <= set(range(len(names))):
        raise ValueError(f"pair must be two of the inputs {names}, by name or place, not {pair!r}")
    return int(places[0]), int(places[1])


def _side(fit: Fit, j: int) -> int:
    """The fewest grid points that follow the fit along input j. A plain covf pays for each."""
    line = np.tile(np.median(fit.x, axis=0), (2 * SIDES[-1] - 1, 1))
    line[:, j] = np.linspace(fit.x[:, j].min(), fit.x[:, j].max(), len(line))
    heights, places = fit.predict(line), np.arange(len(line))

    def error(side: int) -> float:
        kept = places[:: (len(line) - 1) // (side - 1)]
        return np.abs(np.interp(places, kept, heights[kept]) - heights).max()

    return next((side for side in SIDES if error(side) < HALF_A_BAND * np.ptp(fit.y)), SIDES[-1])


def _test_cases(
    x_test: ArrayLike | None, y_test: ArrayLike | None, x_train: ArrayLike
) -> tuple[Array, Array] | None:
    if x_test is None and y_test is None:
        return None
    if x_test is None or y_test is None:
        raise ValueError("give both x_test and y_test, or neither")
    x, y = _checked_test(x_test, x_train), np.asarray(y_test, float).ravel()
    if len(y) != len(x) or not np.isfinite(y).all():
        raise ValueError(f"y_test must have a number for each of the {len(x)} rows of x_test")
    return x, y


def _fit_own(x: Array, y: Array, covf: Callable, start: ArrayLike | None) -> Fit:
    if start is not None:
        hypers = gp_find_hypers(x, y, covf, start)
    elif covf in COVARIANCES.values() or hasattr(covf, "given"):
        hypers = best_hypers(x, y, covf)
    else:
        hypers = find_hypers(x, y, covf)
    built_in = (name for name, cov in COVARIANCES.items() if covf in (cov, accelerated(cov)))
    name = next(built_in, getattr(covf, "__name__", "your covariance"))
    return Fit(name, x, y, hypers, covf=covf)
