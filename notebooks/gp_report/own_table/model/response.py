"""What kind of thing the response is: its likelihoods, its range, and what each row stands for."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gp_helpers import Array

from .likelihoods import (
    LOG,
    LOG_ODDS,
    RECORDED,
    Bernoulli,
    Binomial,
    Likelihood,
    LogNormal,
    Poisson,
)

SCALES = RECORDED, LOG, LOG_ODDS
NEEDS = {LOG: "has no negative value", LOG_ODDS: "is a share, from 0 to 1, or has two outcomes"}
PILED_SHARE, PILED_CASES = 0.1, 5  # the least that a floor or a ceiling holds
WHOLE = 1e-6  # how near a whole number a share times its trials must be, to be a count


@dataclass(frozen=True)
class Response:
    """It is settled once, on the whole table, so that every fold reads the rows alike."""

    likelihood: Likelihood  # the one that the tests use
    links: tuple[Likelihood, ...]  # others that may suit it better
    outcomes: tuple[float, float] | None  # if it has just two values
    has_trials: bool  # whether the weights are trials, and not numbers of identical cases
    has_sizes: bool  # whether rows differ by their trials or exposure
    floor: float | None  # a value at which the cases pile up
    ceiling: float | None

    @classmethod
    def of(cls, y: Array, roles: Mapping[str, Array], scale: str | None) -> Response:
        weights, exposure = roles.get("weights"), roles.get("exposure")
        if scale not in (None, *SCALES):
            raise ValueError(f"scale must be 'recorded', 'log' or 'log odds', not {scale!r}")
        cases = np.ones(len(y)) if weights is None else weights
        values, places = np.unique(y[cases > 0], return_inverse=True)
        low, high = float(values[0]), float(values[-1])
        is_two = len(values) == 2 and exposure is None
        is_share = low >= 0 and high <= 1 and exposure is None
        has_trials = is_share and weights is not None and not (is_two and (low, high) == (0, 1))
        is_two &= not has_trials
        if exposure is not None:
            scale = scale or LOG
        elif is_two or has_trials:
            scale = scale or LOG_ODDS

        possible: dict[str, Likelihood] = {RECORDED: Likelihood()}
        if low >= 0:
            is_amount = low > 0 and exposure is None and not has_trials
            possible[LOG] = LogNormal() if is_amount else Poisson()
        if is_two or is_share:
            possible[LOG_ODDS] = Bernoulli() if is_two else Binomial()
        if scale is not None and scale not in possible:
            raise ValueError(
                f"the {scale} scale needs a response that {NEEDS[scale]}, and this one runs from "
                f"{low:g} to {high:g}"
            )
        likelihood = possible.pop(scale or RECORDED)
        links = () if likelihood.scale != RECORDED else tuple(possible.values())

        counts = np.bincount(places, cases[cases > 0])
        least = max(PILED_SHARE * counts.sum(), PILED_CASES, counts[1:-1].max(initial=0) + 1)
        floor, ceiling = (
            end if count >= least and not is_two else None
            for end, count in [(low, counts[0]), (high, counts[-1])]
        )
        outcomes = (low, high) if isinstance(likelihood, Bernoulli) else None
        return cls(
            likelihood,
            () if is_two else links,
            outcomes,
            has_trials,
            has_trials or exposure is not None,
            floor,
            ceiling,
        )

    def sizes(self, roles: Mapping[str, Array]) -> Array | None:
        """Each row's exposure or trials, if it has any."""
        return roles.get("weights" if self.has_trials else "exposure")

    def modelled(self, y: Array, roles: Mapping[str, Array]) -> tuple[Array, Array, Array]:
        """The rate, share or 0/1 outcome; its exposure or trials; and each row's cases."""
        ones = np.ones(len(y))
        weights, exposure = roles.get("weights", ones), roles.get("exposure")
        if self.outcomes:
            return (y == self.outcomes[1]).astype(float), ones, weights
        if exposure is not None:
            return y / np.where(exposure > 0, exposure, 1), exposure, weights
        return (y, weights, ones) if self.has_trials else (y, ones, weights)


def are_whole(values: Array) -> bool:
    return bool(np.all(np.abs(values - np.rint(values)) < WHOLE))
