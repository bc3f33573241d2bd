"""The picture of one pair's interaction: lines with bands, the cases, and perhaps contours."""

import numpy as np
from matplotlib.axes import Axes

from gp_helpers import Array

from ...display.contours import contours
from ...display.pictures import Picture
from ...display.plane import Plane
from ...display.style import LEVELS, breadth, panel, short, wrapped
from ...sampling import sample_rows
from ..inference.comparison import Comparison
from .scales import MOST_LEVELS, band, response_name
from .slices import Slices

HEIGHT, DOTS = 3.7, 1200


def interaction_picture(result: Comparison, slices: Slices) -> Picture:
    along, by, response = slices.along, slices.by, response_name(result)
    panels, count = [_lines(slices, response)], len(slices.settings)
    caption = "If the two added up, the lines would be parallel."
    caption += f" {'Bars' if along.is_category else 'Bands'} are 95% intervals."
    if slices.has_dots:
        some = "a sample of " * (len(result.cases.y) > DOTS)
        others = ", less the other inputs' effects" * (len(result.cases.inputs) > 2)
        nearest = ", in the colour of the nearest line" * (
            count < by.distinct and not by.is_category
        )
        caption += f" Dots are {some}the cases{others}{nearest}."
    if (by.is_category and count < by.distinct) or (
        along.is_category and along.distinct > MOST_LEVELS
    ):
        caption += " Only the commonest levels are drawn."
    if along.is_continuous and by.is_continuous:
        panels.append(_surface(slices, response))
        caption += " The contours show the same fit, faded where there are no cases."
    return Picture(
        panels, caption, f"How {by.name} changes the effect of {along.name} on {response}."
    )


def _lines(slices: Slices, response: str) -> Axes:
    ax, count, heights = panel(HEIGHT), len(slices.settings), []
    for k in range(count):
        # Along a category, each line steps aside so that none hides another.
        shift = (k - (count - 1) / 2) * 0.5 / count * slices.along.is_category
        heights += [_line(ax, slices, k, shift), _dots(ax, slices, k, shift)]
    if slices.has_dots:  # a band can balloon at the edge, and must not set the scale
        drawn = np.concatenate(heights)
        ax.set_ylim(drawn.min() - 0.08 * np.ptp(drawn), drawn.max() + 0.08 * np.ptp(drawn))
    slices.along.put_along(ax)
    ax.set_ylabel(wrapped(response, 24))
    widest = max(breadth(label) for label in ax.get_legend_handles_labels()[1])
    spacing = {"handlelength": 1.2, "columnspacing": 1, "labelspacing": 0.2, "fontsize": 9}
    columns = int(np.clip(40 // (widest + 5), 1, 5))
    ax.figure.legend(
        title=short(slices.by.name, 36), loc="outside upper center", ncols=columns, **spacing
    )
    return ax


def _line(ax: Axes, slices: Slices, k: int, shift: float) -> Array:
    """Draw the k-th line over the stretch where it has cases, and give its heights."""
    along, own = slices.along, slices.along.cases[slices.members[k]]
    values = along.drawn_values()
    if along.is_category or not len(own):
        values = values[slices.reaches(k, values)]
    else:
        values = np.linspace(max(own.min(), values[0]), min(own.max(), values[-1]), len(values))
    if not len(values):
        return values
    mean, sd = slices.line(slices.settings[k], values)
    places, label = along.places(values) + shift, short(slices.by.label(slices.settings[k]), 30)
    band(ax, places, mean, sd, LEVELS[k], along.is_category or np.ptp(values) == 0, label)
    if along.is_category:
        ax.plot(places, mean, color=LEVELS[k], lw=0.8)
    return mean


def _dots(ax: Axes, slices: Slices, k: int, shift: float) -> Array:
    """Draw the k-th line's cases, and give their heights."""
    along, rows = slices.along, sample_rows(len(slices.cases.y), DOTS)
    own = rows[slices.members[k][rows]]
    if not slices.has_dots or not len(own):
        return np.zeros(0)
    jitter = np.random.default_rng(k).uniform(-0.03, 0.03, len(own)) * along.is_category
    places, heights = along.places(along.cases[own]) + shift + jitter, slices.adjusted(own)
    ax.scatter(places, heights, s=11 if len(rows) < 300 else 4, color=LEVELS[k], alpha=0.55, lw=0)
    return heights


def _surface(slices: Slices, response: str) -> Axes:
    x = np.nan_to_num(slices.cases.x[slices.members.any(0)])  # the other inputs play no part
    drawn = x.copy()
    for scale in slices.along, slices.by:
        drawn[:, scale.j] = x[:, scale.j].clip(*scale.limits)
    plane = Plane.through(drawn, slices.cases.inputs, slices.pair)
    heights = {"": slices.model.predict(plane.points, slices.terms)}
    (ax,) = contours(plane, heights, response, x, fade=True, height=HEIGHT)
    slices.along.put_along(ax)
    ax.set(xlim=slices.along.limits, ylim=slices.by.limits)
    return ax
