"""Sentences on a comparison. Each is worded from its numbers."""

import numpy as np

from ...display.numerals import counted, listed, number, percent
from ...display.outputs import Text
from ..inference.comparison import Comparison


def answer(result: Comparison) -> Text:
    """The verdict, what it rests on, and all that was left out."""
    cases = result.cases
    inputs = [
        f"{c.name} ({len(np.unique(v))} levels)" if c.levels else c.name
        for c, v in zip(cases.columns, cases.x.T, strict=True)
    ]
    used = (
        f"This rests on {counted(len(cases.y), 'row')} and {counted(len(inputs), 'input')}: "
        f"{listed(inputs)}."
    )
    lead, stop, rest = result.verdict.partition(" (p ")
    return Text((lead, f"{stop}{rest}".strip()), used, result.notes)


def trust(result: Comparison) -> Text:
    held, model, response = result.held_out, result.study.findings.model, result.cases.response
    rows = f"the {len(held):,} test rows" if result.test else "rows held out of the fit"
    if model.design.groups is not None and not result.test:
        rows = "groups held out of the fit"
    if model.outcomes is not None:
        right, usual = np.mean((held.predicted > 0.5) == held.observed), held.observed.mean()
        accuracy = (
            f"On {rows}, the likelier outcome was the right one {percent(right)} of the time. "
            f"Always giving the commoner one would score {percent(max(usual, 1 - usual))}."
        )
    else:
        error = np.sqrt(np.mean((held.observed - held.predicted) ** 2))
        accuracy = (
            f"On {rows}, predictions of {response} are off by {number(error, 2)} (root mean "
            f"square), where its standard deviation is {number(held.observed.std(), 2)}. The 95% "
            "intervals hold "
            f"{percent(held.observed.between(held.low, held.high).mean())} of the rows."
        )
    wild = "No cell looks wild."
    if result.study.wild:
        wild = f"As wild, the fit left out {result.study.cases.places(sorted(result.study.wild))}."
    correlation = model.design.correlation
    if model.design.groups is not None:
        alike = (
            f"Within a group the noise has a correlation of about {correlation:.1f}, which the "
            "tests allow for."
        )
    elif correlation > 0.2:
        alike = (
            f"Neighbouring rows' noise has a correlation of about {correlation:.1f}. The tests "
            "allow for it, but held-out rows had their neighbours to go by, so new ones may "
            "be predicted less well."
        )
    else:
        alike = (
            "The tests take the rows as independent: if several come from one subject or "
            "site, give the group."
        )
    return Text(accuracy, f"{wild} {alike}")


def blend(result: Comparison) -> Text:
    weights = sorted(result.chosen.weights.items(), key=lambda item: -item[1])
    return Text(
        "The predictions come from:", [f"{percent(weight)} {name}" for name, weight in weights]
    )
