"""Comparisons of two models, in words that follow the numbers."""

from ..fitting.fits import ADDITIVE, NON_ADDITIVE, Fit
from ..fitting.scores import Scores
from ..numerals import decimals, percent

DECISIVE = 3  # nats; a smaller gap in log probability is called close


def contest(scores: Scores, first: str, second: str) -> str:
    """A clause on which of two models predicts better."""
    winner = scores.better(first, second)
    if winner is None:
        gap = scores.difference(first, second)
        return f"the {first} and the {second} cannot be told apart (their MSEs differ by {gap})"
    loser = second if winner == first else first
    share = 1 - scores.mse(winner).mean / scores.mse(loser).mean
    return (
        f"the {winner}'s MSE is {percent(share)} below the {loser}'s "
        f"(a paired difference of {scores.difference(loser, winner)})"
    )


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def more_probable(fits: dict[str, Fit]) -> tuple[str, float]:
    lead = fits[NON_ADDITIVE].log_prob - fits[ADDITIVE].log_prob
    return NON_ADDITIVE if lead > 0 else ADDITIVE, abs(lead)


def foretold(fits: dict[str, Fit], scores: Scores) -> str:
    favourite, lead = more_probable(fits)
    winner = scores.better(ADDITIVE, NON_ADDITIVE)
    outcome = {
        None: "and held-out error does not separate the two",
        favourite: "and it does predict better",
    }.get(winner, f"yet the {winner} predicts better")
    only = "only " if lead < DECISIVE else ""
    return f"the training data favour the {favourite} by {only}{decimals(lead)} nats, {outcome}"
