"""The additive GP's log probability over its two length scales, as a map to pick points on."""

from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from IPython.display import display
from matplotlib import colormaps
from matplotlib.ticker import NullLocator

from gp_helpers import FLOOR, Array, climb

from ...display.channels import MARK
from ...display.markup import json_attribute, plain_html
from ...display.numerals import decimals, number
from ...display.outputs import Text, show_caption
from ...display.pictures import Picture
from ...display.style import HEIGHTS, panel, short, styled
from ...display.ticks import tick_label
from ...sampling import sample_rows
from ..fitting.fits import ADDITIVE
from .experiment import Experiment
from .profile import features, maximise

SIDE, POINTS, DOTS = 21, 41, 500  # stops along each ρ; points on each curve; cases beside it
# These three are shares of the inputs' ranges.
STARTS = [(0.06, 0.06), (4, 0.08), (0.08, 4), (6, 6)]
USUAL_REACH = 0.03, 30
FARTHEST_REACH = 0.01, 1000  # to take in a peak
DROPS = [0, 1, 3, 10, 30, 60, 100, 150, 250]  # nats below the peak
SAME_PEAK = 0.5  # nats
CAPTION = (
    "Each point holds the two ρs fixed, and maximises over σ and η. Brighter is more probable. "
    "Pick a point to see its fit: click, tap or use the arrow keys. Each line is a search over all "
    "four hyperparameters, from a ring to a dot, and the red one starts from all ones. The star is "
    "the best fit."
)


class Point(NamedTuple):
    """The best fit at two rhos, in the data's units."""

    hypers: Array
    log_prob: float
    mse: float
    curves: Array  # (2, POINTS), which add up to the fitted function


class Landscape:
    def __init__(self, experiment: Experiment) -> None:
        self.data, self.best = experiment.data, experiment.fits[ADDITIVE]
        self.from_ones = self.best.from_ones()
        x, y, x_test, _ = self.data.for_fitting
        ranges = np.ptp(x, axis=0)
        self.paths = [self._path(np.r_[y.std(), y.std(), ranges * shares]) for shares in STARTS]
        # gp_find_hypers may climb a second time, so its own result ends this path.
        steps = np.vstack([self._path(np.ones(4))[1], self.from_ones.hypers[2:]])
        self.paths.insert(0, (self.from_ones.log_prob, steps))

        # A row for each training case, then each test case, then each point of a curve.
        places = np.vstack([x, x_test, np.linspace(x.min(0), x.max(0), POINTS)])
        peaks = np.array([self.best.scaled_hypers[2:], self.from_ones.scaled_hypers[2:]])
        stops = list(map(_stops, np.ptp(places, axis=0), peaks.T, strict=True))
        first, second = (
            [(rho, features(column, rho, column.min(), column.max())) for rho in rhos]
            for column, rhos in zip(places.T, stops, strict=True)
        )
        self.rhos = [rhos * unit for rhos, unit in zip(stops, self.best.units[2:], strict=True)]
        self.points = [[self._point((a, b), (F, G)) for a, F in first] for b, G in second]

    def _path(self, start: Array) -> tuple[float, Array]:
        """The log probability that a search reaches, and the ρs of each step that gained."""
        steps: list[tuple[float, Array]] = []

        def objective(hypers: Array) -> tuple[float, Array]:
            log_prob, gradient = self.best.routes.log_prob_and_gradient(hypers)
            if not steps or log_prob > steps[-1][0]:
                steps.append((log_prob, hypers))
            return log_prob, gradient

        climb(objective, np.maximum(start, FLOOR))
        path = np.array([hypers for _, hypers in steps]) * self.best.units
        return self.best.at(path[-1]).log_prob, path[:, 2:]

    def _point(self, rhos: tuple[float, float], Fs: tuple[Array, Array]) -> Point:
        _, y, _, y_test = self.data.for_fitting
        best = maximise(np.hstack([F[: len(y)] for F in Fs]), y)
        weights = np.split(best.weights, [Fs[0].shape[1]])
        terms = np.array([np.einsum("nr,r", F, w) for F, w in zip(Fs, weights, strict=True)])
        terms[0] += best.level
        mse = float(np.mean((y_test - terms.sum(0)[len(y) : -POINTS]) ** 2))
        curves = terms[:, -POINTS:] * self.data.scaling.y_scale
        curves[0] += self.data.scaling.y_centre
        hypers = np.r_[best.sigma, best.eta, rhos]
        return Point(*self.data.in_own_units(hypers, best.log_prob, mse), curves)

    @property
    def drops(self) -> Array:
        return self.best.log_prob - np.array([[p.log_prob for p in row] for row in self.points])

    def reading(self) -> Text:
        ones, *others = self.best.log_prob - np.array([log_prob for log_prob, _ in self.paths])
        outcome = f"stops {decimals(ones, 0)} nats below" if ones > SAME_PEAK else "reaches"
        reached = int(np.sum(np.abs(others) <= SAME_PEAK))
        said = (
            f"The search from all ones {outcome} the best fit. Of the other {len(others)} "
            f"searches, {reached or 'none'} {'reaches' if reached < 2 else 'reach'} it."
        )
        if (gain := -min(self.drops.min(), *others)) > SAME_PEAK:
            said += f" The map also shows a place {decimals(gain)} nats higher, which it missed."
        return Text(said)

    @styled
    def picture(self) -> Picture:
        ax, (low, high) = panel(3.3), np.transpose([rhos[[0, -1]] for rhos in self.rhos])
        shades = colormaps[HEIGHTS](np.linspace(1, 0.05, len(DROPS)))
        filled = ax.contourf(*self.rhos, self.drops.clip(0), DROPS, colors=shades, extend="max")
        for k, (_, path) in reversed(list(enumerate(self.paths))):
            colour, path = "white" if k else "#ff3b30", path.clip(low, high)
            ax.plot(*path.T, color=colour, lw=1.2 if k else 2)
            ax.plot(*path[0], "o", mfc="none", mec=colour, clip_on=False)
            ax.plot(*path[-1], "o", color=colour, mec="black", mew=0.5, ms=6, clip_on=False)
        star = self.best.hypers[2:].clip(low, high)
        ax.plot(*star, "*", color="black", mec="white", mew=0.5, ms=12, clip_on=False)
        ax.set(xscale="log", yscale="log", xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        for axis, name in zip((ax.xaxis, ax.yaxis), self.data.inputs, strict=True):
            axis.set_label_text(f"ρ of {short(name, 20)}")
            axis.set_major_formatter(tick_label)
            axis.set_minor_locator(NullLocator())
        ax.figure.colorbar(filled, ax=ax, label="nats below the best", pad=0.03).ax.invert_yaxis()
        return Picture(
            [ax], "", "A map of the log probability over the two length scales, with five searches."
        )

    def _shown(self, point: Point) -> dict[str, Any]:
        """What the page shows for a point. Heights are in thousandths of the response's range."""
        y, (sigma, eta, *rhos) = self.data.y_train, map(number, point.hypers)
        # Only the sum's level is known, and each curve's own can be huge.
        shift = point.curves[1].mean()
        curves = (point.curves + [[shift - y.min()], [-shift]]) / np.ptp(y)
        return {
            "words": f"held: ρ = {rhos[0]} and {rhos[1]}<br>best: σ = {sigma}, η = {eta}",
            "logProb": decimals(point.log_prob),
            "mse": number(point.mse),
            "curves": np.rint(1000 * curves).astype(int).tolist(),
        }

    def _ipython_display_(self) -> None:
        data, picture = self.data, self.picture()
        cases = np.c_[data.x_train, data.y_train]
        cases = ((cases - cases.min(0)) / np.ptp(cases, axis=0))[sample_rows(len(cases), DOTS)]
        logs, home = list(map(np.log, self.rhos)), np.log(self.best.hypers[2:])
        content = {
            "box": np.round(picture.panels[0].get_position().bounds, 4).tolist(),
            "stops": [np.round((log - log[0]) / np.ptp(log), 4).tolist() for log in logs],
            "home": [int(np.abs(log - at).argmin()) for log, at in zip(logs, home, strict=True)],
            "names": [short(name, 18) for name in [*data.inputs, data.response]],
            "cases": np.rint(1000 * cases).astype(int).tolist(),
            "points": [list(map(self._shown, row)) for row in self.points],
        }
        script = (files(__package__) / "landscape.js").read_text(encoding="utf-8")
        html = (
            f"<div class='gp-landscape' {json_attribute('data-content', content)}>"
            f"{picture.image_tags()}</div><script>{{\n{script}}}</script>"
        )
        bundle = {"text/html": plain_html(html), "text/plain": picture.alt}
        display(bundle, raw=True, metadata={MARK: {"panels": {}}})
        show_caption(CAPTION)


def _stops(span: float, peaks: Array) -> Array:
    """Even steps in log ρ, and the peaks' own values in place of the steps nearest to them."""
    best, other = peaks.clip(*np.multiply(span, FARTHEST_REACH))
    low, high = np.multiply(span, USUAL_REACH)
    margin = (high / low) ** (1 / SIDE)
    even = np.geomspace(
        min(low, min(best, other) / margin), max(high, max(best, other) * margin), SIDE
    )
    own = [best] if np.isclose(best, other, rtol=0.01) else [best, other]
    return np.sort(np.r_[own, np.delete(even, [np.abs(np.log(even / r)).argmin() for r in own])])
