"""The additive GP's log probability over its two length scales, as a map to pick points on."""

import json
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib import colormaps
from matplotlib.ticker import NullLocator

from gp_helpers import FLOOR, Array, climb

from ...display.channels import MARK
from ...display.numerals import decimals, exact, number
from ...display.outputs import Text, plain_html, show_caption
from ...display.pictures import Picture
from ...display.style import HEIGHTS, panel, styled
from ..fitting.fits import ADDITIVE, Fit
from .datasets import INPUTS
from .experiment import Experiment

SIDE, POINTS = 21, 41  # stops along each ρ, and along each curve
STARTS = [(0.06, 0.06), (4, 0.08), (0.08, 4), (6, 6)]  # as shares of the inputs' ranges
DROPS = [0, 1, 3, 10, 30, 60, 100, 150, 250]  # nats below the peak
CAPTION = (
    "Pick a point on the map, by mouse, touch or arrow keys, to see its fit. Brighter is more "
    "probable, with σ and η at their best for each point. Lines are searches, from a "
    "ring to a dot: "
    "the red one starts from all ones. The star is the highest peak."
)


class Landscape:
    def __init__(self, experiment: Experiment) -> None:
        self.data, self.best = experiment.data, experiment.fits[ADDITIVE]
        ranges, spread = np.ptp(self.data.x_train, axis=0), self.data.y_train.std()
        starts = [np.ones(4), *(np.r_[spread, spread, ranges * shares] for shares in STARTS)]
        self.paths = [self._path(np.maximum(start, FLOOR)) for start in starts]

        # Stops run from 3% of an input's range to thirty times it, shifted so that the peak is one.
        step, peak = np.log(30 / 0.03) / (SIDE - 1), np.log(self.best.hypers[2:])
        self.home = np.rint((peak - np.log(0.03 * ranges)) / step).clip(0, SIDE - 1).astype(int)
        self.rhos = np.exp(peak[:, None] + step * (np.arange(SIDE) - self.home[:, None]))
        self.fits = [[self.best] * SIDE for _ in range(SIDE)]
        for k, second in enumerate(self.rhos[1]):
            for i, first in enumerate(self.rhos[0]):
                neighbour = self.fits[k][i - 1] if i else self.fits[k - 1][0]
                self.fits[k][i] = self._best_at(np.array([first, second]), neighbour.hypers[:2])

    def _path(self, start: Array) -> tuple[float, Array]:
        """The log probability that a search reaches, and the ρs of each step that gained."""
        steps: list[tuple[float, Array]] = []

        def objective(hypers: Array) -> tuple[float, Array]:
            log_prob, gradient = self.best.routes.log_prob_and_gradient(hypers)
            if not steps or log_prob > steps[-1][0]:
                steps.append((log_prob, hypers[2:]))
            return log_prob, gradient

        return climb(objective, start)[0], np.array([rhos for _, rhos in steps])

    def _best_at(self, rhos: Array, start: Array) -> Fit:
        def objective(sizes: Array) -> tuple[float, Array]:
            log_prob, gradient = self.best.routes.log_prob_and_gradient(np.r_[sizes, rhos])
            return log_prob, gradient[:2]

        return self.best.at(np.r_[climb(objective, start, tolerance=1e-4)[1], rhos])

    def reading(self) -> Text:
        drops = self.best.log_prob - np.array([log_prob for log_prob, _ in self.paths])
        ones = f"stops {decimals(drops[0], 0)} nats below" if drops[0] > 0.5 else "reaches"
        reached = int((drops[1:] <= 0.5).sum())
        others = f"So do {reached}" if drops[0] <= 0.5 else f"It is reached by {reached or 'none'}"
        return Text(
            f"The search from all ones {ones} the highest peak. {others} of the other "
            f"{len(drops) - 1} searches."
        )

    @styled
    def picture(self) -> Picture:
        ax = panel(3.3)
        drops = self.best.log_prob - np.array([[fit.log_prob for fit in row] for row in self.fits])
        filled = ax.contourf(*self.rhos, drops.clip(0), DROPS, colors=_shades(), extend="max")
        for k, (_, path) in reversed(list(enumerate(self.paths))):
            colour, path = "white" if k else "#ff3b30", path.clip(self.rhos[:, 0], self.rhos[:, -1])
            ax.plot(*path.T, color=colour, lw=1.2 if k else 2)
            ax.plot(*path[0], "o", mfc="none", mec=colour, clip_on=False)
            ax.plot(*path[-1], "o", color=colour, mec="black", mew=0.5, ms=6, clip_on=False)
        ax.plot(*self.best.hypers[2:], "*", color="black", mec="white", mew=0.5, ms=12)
        ax.set(xscale="log", yscale="log", xlim=self.rhos[0, [0, -1]], ylim=self.rhos[1, [0, -1]])
        ax.set(xlabel=f"ρ of {INPUTS[0]}", ylabel=f"ρ of {INPUTS[1]}")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_formatter(lambda tick, _: exact(tick))
            axis.set_minor_locator(NullLocator())
        ax.figure.colorbar(filled, ax=ax, label="nats below the peak", pad=0.03).ax.invert_yaxis()
        return Picture(
            [ax], "", "A map of the log probability over the two length scales, with five searches."
        )

    def _stop(self, fit: Fit, lines: Array, low: float, span: float) -> dict[str, Any]:
        """What the page shows for one point. Heights are in thousandths of the response's range."""
        data, (first, second) = self.data, fit.predict(lines).reshape(2, -1)
        mse = float(np.mean((data.y_test - fit.predict(data.x_test)) ** 2))
        words = (
            f"ρ = ({number(fit.hypers[2], 2)}, {number(fit.hypers[3], 2)}), σ = "
            f"{number(fit.hypers[0], 2)}"
        )
        curves = np.rint(1000 * (np.array([first, second]) - low) / span).astype(int).tolist()
        return {
            "words": words,
            "logProb": decimals(fit.log_prob),
            "mse": number(mse),
            "curves": curves,
        }

    def _ipython_display_(self) -> None:
        x, y, picture = self.data.x_train, self.data.y_train, self.picture()
        # An additive surface is known from two lines that cross at a corner.
        ticks = np.linspace(x.min(0), x.max(0), POINTS)
        lines = np.vstack([np.where(along, ticks, ticks[0]) for along in np.eye(2, dtype=bool)])
        cases = np.c_[(x - x.min(0)) / np.ptp(x, axis=0), (y - y.min()) / np.ptp(y)][:500]
        content = {
            "box": np.round(picture.panels[0].get_position().bounds, 4).tolist(),
            "home": self.home.tolist(),
            "inputs": INPUTS,
            "cases": np.rint(1000 * cases).astype(int).tolist(),
            "stops": [
                [self._stop(fit, lines, y.min(), np.ptp(y)) for fit in row] for row in self.fits
            ],
        }
        script = (files(__package__) / "landscape.js").read_text(encoding="utf-8")
        attribute = escape(json.dumps(content, separators=(",", ":")), quote=False)
        html = (
            "<gp-landscape "
            f"data-content='{attribute}'>{picture.image_tags()}</gp-landscape><script>{script}</script>"
        )
        bundle = {"text/html": plain_html(html), "text/plain": picture.alt}
        display(bundle, raw=True, metadata={MARK: {"panels": {}}})
        show_caption(CAPTION)


def _shades() -> Array:
    return colormaps[HEIGHTS](np.linspace(1, 0.05, len(DROPS)))
