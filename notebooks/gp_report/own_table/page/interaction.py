"""The picture of an interaction: lines with bands, the cases, and perhaps contours."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gp_helpers import Array

from ...display.contours import contours
from ...display.names import in_order
from ...display.pictures import Picture
from ...display.plane import Plane
from ...display.style import LEVELS, breadth, panel, wrapped
from ...sampling import sample_rows
from ..inference.comparison import Comparison
from .scales import MOST_LEVELS, band, response_name
from .slices import Slices

HEIGHT, DOTS = 3.7, 1200


def interaction_picture(result: Comparison, slices: Slices) -> Picture:
    along, by, response = slices.along, slices.by, response_name(result)
    draw_interaction(
        slices, response, panels := [panel(HEIGHT) for _ in range(count_panels(slices))]
    )
    caption, count = "If the two added up, the lines would be parallel.", len(slices.settings)
    if slices.third:
        caption = "With no three-way interaction, the lines would part alike in every panel."
    caption += f" {'Bars' if along.is_category else 'Bands'} are 95% intervals."
    if slices.has_dots:
        some = "a sample of " * (len(result.cases.y) > DOTS)
        others = ", less the other inputs' effects" * (
            len(result.cases.inputs) > len(slices.inputs)
        )
        nearest = ", in the colour of the nearest line" * (
            count < by.distinct and not by.is_category
        )
        caption += f" Dots are {some}the cases{others}{nearest}."
    drawn = [(along, MOST_LEVELS), (by, count), *((scale, len(panels)) for scale in slices.third)]
    if any(scale.is_category and scale.distinct > most for scale, most in drawn):
        caption += " Only the levels that interact most are drawn."
    if _has_contours(slices):
        caption += " The contours show the same fit, faded where there are no cases."
    changers = " and ".join(scale.name for scale in [by, *slices.third])
    return Picture(panels, caption, f"The effect of {along.name} on {response}, by {changers}.")


def _has_contours(slices: Slices) -> bool:
    return slices.along.is_continuous and slices.by.is_continuous and not slices.third


def count_panels(slices: Slices) -> int:
    return len(slices.facets()) + _has_contours(slices)


def draw_interaction(slices: Slices, response: str, panels: list[Axes]) -> None:
    facets = list(zip(panels, slices.facets(), strict=False))
    heights = np.concatenate([_lines(ax, facet, response) for ax, facet in facets])
    if slices.has_dots or slices.third:  # a band can balloon, and must not set the scale
        for ax, _ in facets:
            ax.set_ylim(
                heights.min() - 0.08 * np.ptp(heights), heights.max() + 0.08 * np.ptp(heights)
            )
    if _has_contours(slices):
        _surface(panels[-1], slices, response)


def _lines(ax: Axes, slices: Slices, response: str) -> Array:
    """Draw the lines and the cases, and give their heights."""
    count, heights = len(slices.settings), []
    for k in range(count):
        # Along a category, each line steps aside so that none hides another.
        shift = (k - (count - 1) / 2) * 0.5 / count * slices.along.is_category
        heights += [_line(ax, slices, k, shift), _dots(ax, slices, k, shift)]
    slices.along.put_along(ax)
    ax.set(ylabel=wrapped(response, 24), title=in_order(slices.title))
    # The legend is given its entries, or Matplotlib would skip a level that starts with "_".
    labels = slices.by.labels(slices.settings, 30)
    handles = [Line2D([], [], color=colour, lw=2) for colour in LEVELS[:count]]
    spacing = {"handlelength": 1.2, "columnspacing": 1, "labelspacing": 0.2, "fontsize": 9}
    columns = int(np.clip(42 // (max(map(breadth, labels)) + 5), 1, 5))
    title = slices.by.short_name(36)
    ax.figure.legend(
        handles, labels, title=title, loc="outside upper center", ncols=columns, **spacing
    )
    return np.concatenate(heights)


def _line(ax: Axes, slices: Slices, k: int, shift: float) -> Array:
    """Draw the k-th line over the stretch where it has cases, and give its heights."""
    along, own = slices.along, slices.along.cases[slices.members[k]]
    values = along.drawn_values()
    if along.is_category or not len(own):
        values = values[np.isin(values, own)]
    else:
        values = np.linspace(max(own.min(), values[0]), min(own.max(), values[-1]), len(values))
    if not len(values):
        return values
    mean, sd = slices.line(slices.settings[k], values)
    places, label = along.places(values) + shift, slices.by.column.label(slices.settings[k])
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


def _surface(ax: Axes, slices: Slices, response: str) -> None:
    x = np.nan_to_num(slices.cases.x[slices.members.any(0)])  # the other inputs play no part
    drawn = x.copy()
    for scale in slices.along, slices.by:
        drawn[:, scale.j] = x[:, scale.j].clip(*scale.limits)
    plane = Plane.through(drawn, slices.cases.inputs, slices.pair)
    heights = {"": slices.model.predict(plane.points, slices.terms)}
    contours(plane, heights, response, x, fade=True, panels=[ax])
    slices.along.put_along(ax)
    ax.set(xlim=slices.along.limits, ylim=slices.by.limits, ylabel=slices.by.title)
