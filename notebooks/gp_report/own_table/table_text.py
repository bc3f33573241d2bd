"""Sentences on a comparison."""

from ..analysis.comparison import Comparison
from ..display.contests import contest, sentence
from ..display.outputs import Text
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from ..numerals import listed


def verdict(result: Comparison) -> Text:
    cases = result.cases
    return Text(
        (result.verdict, ""),
        f"The response is {cases.response}, and the input{'s are' if result.joint else ' is'} "
        f"{listed(cases.inputs)}, in {len(cases.y):,} rows. Predictions come from the "
        f"{result.chosen.name}, the model that the training rows support.",
        " ".join(result.notes),
    )


def held_out(result: Comparison) -> Text:
    smoothness = sentence(contest(result.scores, SPLINE, ADDITIVE))
    if not result.joint:
        return Text(smoothness)
    rival = NON_ADDITIVE if result.chosen.name == ADDITIVE else result.chosen.name
    return Text(f"{sentence(contest(result.scores, ADDITIVE, rival))} {smoothness}")
