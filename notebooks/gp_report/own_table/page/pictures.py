"""Pictures of a comparison, on the table's own axes and with its own names."""

import numpy as np
import pandas as pd

from ...display.names import in_order, shortened
from ...display.numerals import listed
from ...display.outputs import Several, Text
from ...display.pictures import Picture
from ...display.progress import each
from ...display.style import LEVELS, breadth, panel, styled, wrapped
from ...sampling import sample_rows
from ..inference.comparison import Comparison
from .interaction import interaction_picture
from .own_effects import draw_own_effects, largest_first
from .scales import MOST_LEVELS, band, response_name
from .sentences import held_out_outcomes
from .slices import Slices

INK, GREY = LEVELS[0], "0.5"
THREE_WAY = "How any two of these interact depends on the third."


def leading_pairs(result: Comparison) -> pd.DataFrame:
    """Ten of those that could be tested, or all that interact if they are more."""
    return result.pairs.dropna()[: max(10, result.pairs.interacts.sum())]


@styled
def ranked_pairs(result: Comparison) -> Picture | Several:
    pairs = leading_pairs(result)
    if pairs.empty:
        return Several()
    ax, inputs = panel(1.0 + 0.42 * len(pairs), 4.4), result.cases.inputs
    for row, pair in enumerate(pairs.itertuples()):
        colour = LEVELS[1] if pair.interacts else GREY
        ax.plot([pair.size_low, pair.size_high], [row, row], color=colour, lw=2, clip_on=False)
        ax.plot(pair.size, row, "o", color=colour, clip_on=False)
        names = (
            shortened(inputs, max(20, 42 - breadth(b)))[inputs.index(a)]
            for a, b in [(pair.first, pair.second), (pair.second, pair.first)]
        )
        ax.annotate(
            in_order(" × ".join(names)),
            (0, row),
            (4, 7),
            textcoords="offset points",
            annotation_clip=False,
        )
    ax.set(xlim=(0, 1.05 * pairs.size_high.max() or 1), ylim=(len(pairs) - 0.6, -0.7), yticks=[])
    ax.set_xlabel(wrapped(f"size, in {response_name(result)}", 40))
    some = f"The first {len(pairs)} of {len(result.pairs)} pairs. " * (
        len(pairs) < len(result.pairs)
    )
    passing = "Orange ones pass the test." if pairs.interacts.any() else "None passes the test."
    caution = (
        " A grey one can stand clear of zero and still fail, as the test allows for how "
        "many were tried."
    ) * bool((pairs.size_low[~pairs.interacts] > 0).any())
    return Picture(
        [ax],
        f"{some}Each interaction's size, with its 95% interval. {passing}{caution}",
        f"The sizes of the interactions in {result.cases.response}, ranked.",
    )


@styled
def interactions(result: Comparison) -> Several:
    """A sentence and a picture for each pair that interacts, and a picture for each triple."""
    shown = Several()
    for names in each(result.interacting, "Drawing interactions"):
        words = result.in_words(*names) if len(names) == 2 else THREE_WAY
        shown += (
            Text((f"{listed(names)}.", words)),
            interaction_picture(result, Slices(result, *names)),
        )
    return shown


@styled
def own_effects(result: Comparison) -> Picture:
    model, cases, scales = result.study.findings.model, result.cases, largest_first(result)
    height = 2.6 + 1.2 * max(scale.tick_height for scale in scales)
    draw_own_effects(result, scales, panels := [panel(height) for _ in scales])
    for ax in panels:  # one scale needs one height, whatever room each panel's labels take
        ax.figure.set(layout_engine="none")
        ax.set_position((0.26, 1 - 1.7 / height, 0.68, 1.6 / height))
    caption = (
        f"Each input's effect on {response_name(result)}, about its average, largest "
        "first and on one "
        "scale. Bands and bars are 95% intervals, and ticks are cases."
    )
    caption += (
        " Where an input interacts, this is its effect averaged over the others."
        * result.interaction
    )
    if any(len(axis.far) for axis in model.data.gaps.numbers.values()):
        caption += " The far values that the notes name are not drawn."
    if any(len(column.levels or []) > MOST_LEVELS for column in cases.columns):
        caption += " Only the commonest levels are drawn."
    return Picture(panels, caption, f"Each input's own effect on {cases.response}.")


@styled
def residuals(result: Comparison) -> Picture:
    held = result.held_out.iloc[np.sort(sample_rows(len(result.held_out), 3000))]
    if result.study.response.outcomes:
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
    held, ax = held_out_outcomes(result), panel()
    # Cases with the same inputs share a bin, though different folds predicted them.
    ranks = held.predicted.groupby("setting").transform("mean").rank(method="min").to_numpy() - 1
    bins = held.groupby(ranks * int(np.clip(len(held) // 25, 2, 10)) // len(held))
    means = bins.mean()
    sd = np.sqrt(means.predicted * (1 - means.predicted) / bins.size())
    ax.plot([0, 1], [0, 1], color=GREY, lw=0.8)
    band(
        ax, means.predicted.to_numpy(), means.observed.to_numpy(), sd.to_numpy(), INK, is_dots=True
    )
    ax.set(xlabel="predicted probability", ylabel="share observed")
    return Picture(
        [ax],
        "Held-out rows, sorted into bins by their predicted probability. If the probabilities are "
        "right, nearly all the bars cross the diagonal.",
        "Observed shares against predicted probabilities.",
    )
