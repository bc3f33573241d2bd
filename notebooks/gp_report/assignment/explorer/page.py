"""An explorer as HTML that needs no kernel: still pictures, which a script brings to life.

The script computes the built-in covariances itself. Any other model has frames, drawn in advance.
"""

from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

import gp_helpers

from ...display.markup import data_url, encode, json_attribute, plain_html
from ...display.numerals import number
from .curve import LAYOUT, curve
from .sweeps import Sweeps

SCRIPTS = "algebra", "gp", "search", "contours", "readout", "controls", "live", "frames"
# Multiplications in a move, of which Chromium does about a billion a second: 750 cases or so.
MOST_WORK = 1e8
PER_EXPONENTIAL = 10
ONE_AT_A_TIME = " This picture was drawn in advance, so only one slider leaves the fit at a time."
NO_SLIDERS = (
    " For sliders, run this cell in Jupyter, or export the notebook with "
    "<code>jupyter nbconvert --to article --execute</code>."
)


def page(models: list[Sweeps], caption: str, with_frames: bool) -> str:
    """Frames are slow to draw and large to store, so a notebook goes without them."""
    panels, note = [], ""
    for model in models:
        if _is_computable(model):
            data = json_attribute("data-live", _live(model))
        elif with_frames:
            data, note = json_attribute("data-frames", _frames(model)), ONE_AT_A_TIME
        else:
            data, note = "", NO_SLIDERS
        name, still = escape(model.fit.name), data_url(encode(model.still.image), "png")
        panels.append(
            f'<div class="gp-panel" style="--model:{model.colour}" {data}><b>{name}</b>'
            f'<div class="gp-picture"><img src="{still}" width="360" alt="Contours of {name}\'s '
            'predictions, at the values given below."></div>'
            f'<p class="gp-setting">{escape(model.setting)}</p></div>'
        )
    return plain_html(
        f'<figure class="gp-explorer"><div class="gp-panels">{"".join(panels)}</div>'
        f"<figcaption>{escape(caption)}{note}</figcaption></figure>"
        f"<style>{_source('panels.css')}</style><script>{{\n{script()}}}</script>"
    )


def script() -> str:
    return "\n".join(_source(f"{name}.js") for name in SCRIPTS)


def _source(name: str) -> str:
    return (files(__package__) / "script" / name).read_text(encoding="utf-8")


def _is_computable(model: Sweeps) -> bool:
    terms, cases = getattr(model.fit.routes, "terms", []), len(model.fit.y)
    points = cases + (len(model.test[1]) if model.test else 0)
    exponentials = cases * points * sum(len(term.inputs) for term in terms)
    return bool(terms) and cases**3 / 6 + PER_EXPONENTIAL * exponentials <= MOST_WORK


def _live(model: Sweeps) -> dict[str, Any]:
    """All that the script needs, on the scale of the fit."""
    fit, canvas, scaling = model.fit, model.canvas, model.fit.scaling
    foot, second = scaling.y(canvas.levels[:2])
    shares = [gp_helpers.SIGMA_UNIT, gp_helpers.ETA_UNIT] + [gp_helpers.RHO_UNIT] * len(fit.units)
    sliders = [
        {
            "label": label,
            "place": place,
            "stops": model.stops[place] / fit.units[place],
            "axes": curve(label, model.stops[place], model.colour),
        }
        for place, label in zip(model.places, model.labels, strict=True)
    ]
    return {
        "name": fit.name,
        "terms": fit.routes.terms,
        "constant": gp_helpers.INTERCEPT_SD**2,
        "x": fit.routes.x.T,
        "y": fit.routes.y,
        "test": model.test and {"x": scaling.x(model.test[0]).T, "y": scaling.y(model.test[1])},
        "units": fit.units,
        "fit": fit.scaled_hypers,
        "fromOnes": model.from_ones and model.from_ones.scaled_hypers,
        "search": {
            "floor": gp_helpers.FLOOR,
            "lift": gp_helpers.LIFT,
            "tolerance": gp_helpers.TOLERANCE,
            "shares": shares,
        },
        "grid": [np.unique(column) for column in scaling.x(canvas.plane.points).T],
        "pair": canvas.plane.pair,
        "canvas": canvas.layout | {"foot": foot, "band": second - foot},
        "curve": LAYOUT._asdict(),
        "sliders": sliders,
        "first": model.first,
    }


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
    return {"name": model.fit.name, "sliders": sliders, "first": model.first}
