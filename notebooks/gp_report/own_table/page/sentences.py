"""Sentences on a comparison. Each is worded from its numbers."""

import numpy as np
import pandas as pd

from ...display.numerals import counted, listed, number, percent
from ...display.outputs import Text
from ...sampling import sample_cases
from ..inference.comparison import Comparison
from ..inference.notes import correlation

MOST_CASES = 1_000_000  # where weights make them more than the rows


def answer(result: Comparison) -> Text:
    """The verdict, what it rests on, and all that was left out."""
    cases = result.cases
    inputs = [
        f"{c.name} ({len(np.unique(v))} levels)" if c.levels else c.name
        for c, v in zip(cases.columns, cases.x.T, strict=True)
    ]
    rows, count = counted(len(cases.y), "row"), int(result.study.counts.sum())
    rows += f" ({counted(count, 'case')})" * (count != len(cases.y))
    used = f"This rests on {rows} and {counted(len(inputs), 'input')}: {listed(inputs)}."
    lead, stop, rest = result.verdict.partition(" (p ")
    return Text((lead, f"{stop}{rest}".strip()), used, result.notes)


def held_out_cases(result: Comparison) -> pd.DataFrame:
    """The held-out rows, once for each case. Those with the same inputs share a `setting`."""
    inputs = np.nan_to_num((result.test or result.study.cases).x, nan=np.inf)
    held = result.held_out.assign(setting=np.unique(inputs, axis=0, return_inverse=True)[1])
    return held.iloc[sample_cases(result.held_out_counts.astype(int), MOST_CASES)]


def held_out_outcomes(result: Comparison) -> pd.DataFrame:
    """The same for two outcomes, however they are coded: 0 or 1, and the probability of 1."""
    low, high = result.study.response.outcomes or (0, 1)
    held = held_out_cases(result).set_index("setting")
    return (held[["observed", "predicted"]] - low) / (high - low)


def trust(result: Comparison) -> Text:
    study, response = result.study, result.cases.response
    rows = "rows held out of the fit"
    if result.test:
        rows = f"the {len(result.held_out):,} test rows"
    elif "group" in study.cases.roles:
        rows = "groups held out of the fit"
    elif study.additive.timeline:
        rows = "stretches of time held out of the fit"
    if study.response.outcomes:
        held = held_out_outcomes(result)
        right, usual = np.mean((held.predicted > 0.5) == held.observed), held.observed.mean()
        accuracy = (
            f"On {rows}, the likelier outcome was the right one {percent(right)} of the time. "
            f"Always giving the commoner one would score {percent(max(usual, 1 - usual))}."
        )
    else:
        held = held_out_cases(result)
        error = np.sqrt(np.mean((held.observed - held.predicted) ** 2))
        inside = held.observed.between(held.low, held.high).mean()
        accuracy = (
            f"On {rows}, predictions of {response} are off by {number(error, 2)} (root mean "
            f"square), where its standard deviation is {number(held.observed.std(), 2)}. The 95% "
            f"intervals hold {percent(inside)} of the rows."
        )
    far = "No row stands far from the rest."
    if len(study.far):
        far = f"The fit gives little pull to {study.cases.places(study.far)}."
        if not result.test:
            squares = result.held_out_counts * result.held_out.eval("(observed - predicted) ** 2")
            share = percent(squares.iloc[study.far].sum() / squares.sum())
            far += f" Every row is scored, and {share} of the squared error arises there."
    independent = (
        "The tests take the rows as independent: if several come from one subject or site, give "
        "the group."
    )
    return Text(accuracy, f"{far} {next(correlation(study), independent)}")


def blend(result: Comparison) -> Text:
    weights = sorted(result.chosen.weights.items(), key=lambda item: -item[1])
    return Text(
        "The predictions come from:", [f"{percent(weight)} {name}" for name, weight in weights]
    )
