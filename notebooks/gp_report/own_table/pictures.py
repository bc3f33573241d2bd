"""Pictures of a comparison, on the table's own axes and with its own names."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gp_helpers import Array

from ..analysis.comparison import Comparison
from ..display.contours import contours
from ..display.outputs import Several, Text
from ..display.pictures import Picture
from ..display.plane import Plane
from ..display.style import LEVELS, breadth, panel, short, styled, wrapped
from ..fitting.search import sample_rows
from .scales import MOST_LEVELS, Scale
from .slices import Slices

INK, GREY = LEVELS[0], "0.5"


def leading_pairs(result: Comparison) -> pd.DataFrame:
    """Ten of those that could be tested, or all that interact if they are more."""
    return result.pairs.dropna()[: max(10, result.pairs.interacts.sum())]


def _response(result: Comparison) -> str:
    is_binary = result.study.findings.model.outcomes is not None
    return f"the log odds of {result.cases.outcome}" if is_binary else result.cases.response


@styled
def ranked_pairs(result: Comparison) -> Picture | Several:
    pairs = leading_pairs(result)
    if pairs.empty:
        return Several()
    ax = panel(1.0 + 0.42 * len(pairs), 4.4)
    for row, pair in enumerate(pairs.itertuples()):
        colour = LEVELS[1] if pair.interacts else GREY
        ax.plot([pair.size_low, pair.size_high], [row, row], color=colour, lw=2, clip_on=False)
        ax.plot(pair.size, row, "o", color=colour, clip_on=False)
        names = (
            short(a, max(20, 42 - breadth(b)))
            for a, b in [(pair.first, pair.second), (pair.second, pair.first)]
        )
        ax.annotate(
            " × ".join(names), (0, row), (4, 7), textcoords="offset points", annotation_clip=False
        )
    ax.set(xlim=(0, 1.05 * pairs.size_high.max() or 1), ylim=(len(pairs) - 0.6, -0.7), yticks=[])
    ax.set_xlabel(wrapped(f"size, in {_response(result)}", 40))
    some = f"The first {len(pairs)} of {len(result.pairs)} pairs. " * (
        len(pairs) < len(result.pairs)
    )
    return Picture(
        [ax],
        f"{some}Each interaction's size, with its 95% interval. Orange ones pass the test. A grey "
        "one can stand clear of zero and still fail, since the test allows for how "
        "many were tried.",
        f"The sizes of the interactions in {result.cases.response}, ranked.",
    )


@styled
def interactions(result: Comparison) -> Several:
    """A sentence and a picture for each pair that interacts."""
    shown = Several()
    for pair in result.pairs[result.pairs.interacts].itertuples():
        slices = Slices(result, pair.first, pair.second)
        lead = f"{pair.first} and {pair.second}."
        shown += Text((lead, slices.sentence(_response(result)))), _interaction(result, slices)
    return shown


def _interaction(result: Comparison, slices: Slices) -> Picture:
    along, by, response = slices.along, slices.by, _response(result)
    ax, values = panel(3.7), along.drawn_values()
    rows, count = sample_rows(len(result.cases.y), 1200), len(slices.settings)
    has_dots, rng = slices.model.outcomes is None, np.random.default_rng(0)
    heights = []
    for k, (setting, colour) in enumerate(zip(slices.settings, LEVELS, strict=False)):
        shift = (
            (k - (count - 1) / 2) * 0.5 / count * along.is_category
        )  # so that none hides another
        own = along.cases[slices.members[k]]
        reached = (
            values[slices.reaches(k, values)]
            if along.is_category or not len(own)
            else np.linspace(*np.clip([own.min(), own.max()], *along.limits), 150)
        )
        if len(reached):
            mean, sd = slices.line(setting, reached)
            is_dots = along.is_category or np.ptp(reached) == 0
            _band(
                ax,
                along.places(reached) + shift,
                mean,
                sd,
                colour,
                is_dots,
                short(by.label(setting), 30),
            )
            if along.is_category:
                ax.plot(along.places(reached) + shift, mean, color=colour, lw=0.8)
            heights += [mean]
        if has_dots and len(some := rows[slices.members[k][rows]]):
            places = (
                along.places(along.cases[some])
                + shift
                + rng.uniform(-0.03, 0.03, len(some)) * along.is_category
            )
            heights += [slices.adjusted(some)]
            ax.scatter(
                places, heights[-1], s=9 if len(rows) < 300 else 4, color=colour, alpha=0.45, lw=0
            )
    if has_dots:  # a band can balloon at the edge of the data, and must not set the scale
        low, high = min(map(min, heights)), max(map(max, heights))
        ax.set_ylim(low - 0.08 * (high - low), high + 0.08 * (high - low))
    along.put_along(ax)
    ax.set_ylabel(wrapped(response, 24))
    widest = max(breadth(label) for label in ax.get_legend_handles_labels()[1])
    ax.figure.legend(
        title=short(by.name, 36),
        loc="outside upper center",
        ncols=int(np.clip(40 // (widest + 5), 1, 4)),
        fontsize=9,
        handlelength=1.2,
        columnspacing=1,
        labelspacing=0.2,
    )
    panels, caption = (
        [ax],
        "If the two added up, the lines would be parallel. "
        f"{'Bars' if along.is_category else 'Bands'} are 95% intervals.",
    )
    if has_dots:
        nearest = ", in the colour of the nearest line" * (
            count < by.distinct and not by.is_category
        )
        others = ", less the other inputs' effects" * (len(result.cases.inputs) > 2)
        caption += (
            f" Dots are {'a sample of ' * (len(rows) < len(result.cases.y))}the "
            f"cases{others}{nearest}."
        )
    if (by.is_category and count < by.distinct) or (
        along.is_category and along.distinct > MOST_LEVELS
    ):
        caption += " Only the commonest levels are drawn."
    if along.is_continuous and by.is_continuous:
        drawn = result.cases.x.copy()
        for scale in along, by:
            drawn[:, scale.j] = scale.cases.clip(*scale.limits)
        plane = Plane.through(drawn, result.cases.inputs, slices.pair)
        surface = {"": slices.model.predict(plane.points, slices.pair)}
        panels += contours(plane, surface, response, result.cases.x, fade=True, height=3.7)
        along.put_along(panels[-1])
        panels[-1].set(xlim=along.limits, ylim=by.limits)
        caption += " The contours show the same fit, faded where there are no cases."
    return Picture(
        panels, caption, f"How {by.name} changes the effect of {along.name} on {response}."
    )


def _band(
    ax: Axes, places: Array, mean: Array, sd: Array, colour: str, is_dots: bool, label: str = ""
) -> None:
    if is_dots:
        ax.vlines(places, mean - 1.96 * sd, mean + 1.96 * sd, color=colour, lw=1.5)
        ax.plot(places, mean, "o", color=colour, ms=5, label=label)
    else:
        ax.fill_between(places, mean - 1.96 * sd, mean + 1.96 * sd, color=colour, alpha=0.18, lw=0)
        ax.plot(places, mean, color=colour, label=label)


@styled
def own_effects(result: Comparison) -> Picture:
    model, cases, drawn = result.study.findings.model, result.cases, []
    for scale in (Scale.of(result, name) for name in cases.inputs):
        is_dots = scale.is_category or scale.distinct == 2
        values = scale.commonest(MOST_LEVELS) if is_dots else scale.drawn_values()
        x = np.tile(cases.x[0], (len(values), 1))
        x[:, scale.j] = values
        mean, sd = model.effect(x, scale.j)
        _band(ax := panel(2.5), scale.places(values), mean, sd, INK, is_dots)
        if not is_dots:
            rug = scale.cases[sample_rows(len(cases.y), 500)]
            ax.vlines(rug, 0, 0.03, transform=ax.get_xaxis_transform(), color="0.3", lw=0.4)
        ax.axhline(0, color="0.8", lw=0.8, zorder=0)
        scale.put_along(ax)
        ax.set_ylabel("effect")
        spread = model.effect(cases.x[sample_rows(len(cases.y), 500)], scale.j)[0].std()
        drawn.append((spread, ax, np.r_[mean - 2.2 * np.median(sd), mean + 2.2 * np.median(sd)]))
    drawn.sort(key=lambda one: -one[0])
    heights = np.concatenate([one[2] for one in drawn])
    margin = 0.08 * np.ptp(heights) or 1.0
    for _, ax, _ in drawn:
        ax.set_ylim(heights.min() - margin, heights.max() + margin)
    caption = (
        f"Each input's effect on {_response(result)}, about its average, largest first and on one "
        "scale. Bands and bars are 95% intervals, and ticks are cases."
    )
    caption += (
        " Where an input interacts, this is its effect averaged over the others."
        * result.interaction
    )
    if any(len(column.levels or []) > MOST_LEVELS for column in cases.columns):
        caption += " Only the commonest levels are drawn."
    return Picture(
        [one[1] for one in drawn], caption, f"Each input's own effect on {cases.response}."
    )


@styled
def residuals(result: Comparison) -> Picture:
    held = result.held_out.iloc[np.sort(sample_rows(len(result.held_out), 3000))]
    if result.study.findings.model.outcomes is not None:
        return _calibration(result)
    panels, errors = [panel(2.8), panel(2.8)], held.observed - held.predicted
    colours = np.where(held.observed.between(held.low, held.high), INK, LEVELS[1])
    order = held.index if held.index.name == "line" else np.arange(len(held))
    labels = (
        f"predicted {result.cases.response}",
        "line in the file" if held.index.name == "line" else "row",
    )
    for ax, across, label in zip(panels, (held.predicted, order), labels, strict=True):
        ax.scatter(across, errors, s=10 if len(held) < 300 else 4, c=colours, lw=0)
        ax.axhline(0, color=GREY, lw=0.8)
        ax.set(xlabel=wrapped(label, 30), ylabel="observed − predicted")
    return Picture(
        panels,
        "Held-out errors, orange where the 95% interval missed. A curve in the first panel is "
        "something that the model has missed; a funnel, the intervals allow for. Runs "
        "in the second "
        "suggest rows that belong together.",
        "Held-out errors against the predictions, and in the order of the rows.",
    )


def _calibration(result: Comparison) -> Picture:
    held, ax = result.held_out.sort_values("predicted"), panel()
    bins = held.groupby(np.arange(len(held)) * int(np.clip(len(held) // 25, 2, 10)) // len(held))
    means = bins.mean()
    sd = np.sqrt(means.predicted * (1 - means.predicted) / bins.size())
    ax.plot([0, 1], [0, 1], color=GREY, lw=0.8)
    _band(
        ax, means.predicted.to_numpy(), means.observed.to_numpy(), sd.to_numpy(), INK, is_dots=True
    )
    ax.set(xlabel="predicted probability", ylabel="share observed")
    return Picture(
        [ax],
        "Held-out rows, sorted into bins by their predicted probability. If the probabilities are "
        "right, nearly all the bars cross the diagonal.",
        "Observed shares against predicted probabilities.",
    )
