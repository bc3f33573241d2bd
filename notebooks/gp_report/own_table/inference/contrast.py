"""An interaction in a sentence: one input's effect at two values of the other."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ...display.numerals import number
from ..model.axes import Number
from .effects import Effects
from .settings import ACROSS_THE_RANGE, FEW_VALUES, LOW_MIDDLE_HIGH, members, telling_values

# A curve turns if it goes back by this share of its rise, and by more than a standard deviation.
TURN = 0.1
HARDLY = 1 / 20  # of the other effect


class Contrast(NamedTuple):
    """The step in input j on whose effect two settings of `by` disagree most surely."""

    z: float
    j: int
    by: int
    step: Array
    settings: Array
    changes: Array  # over that step, at each setting
    is_slope: bool  # whether an average slope tells the same story


def surest_contrast(effects: Effects, first: int, second: int) -> Contrast | None:
    """None if no two settings share a stretch of data. Slopes come first, as the simplest."""
    found = [c for pair in [(first, second), (second, first)] if (c := _surest(effects, *pair))]
    return max(found, key=lambda contrast: (contrast.is_slope, contrast.z), default=None)


def _surest(effects: Effects, j: int, by: int) -> Contrast | None:
    model, pair, axes = effects.model(j, by), (min(j, by), max(j, by)), effects.study.data.axes
    values = telling_values(model, j, pair, FEW_VALUES, ACROSS_THE_RANGE)
    settings = telling_values(model, by, pair, FEW_VALUES, LOW_MIDDLE_HIGH)
    found, shape = effects.grid(j, values, by, settings), (len(settings), len(values))
    means, is_number = found.values.reshape(shape), isinstance(axes[j], Number)
    errors = np.sqrt(model.posterior.noise) * model.posterior.whitened(found.gradients)
    errors = errors.T.reshape(*shape, -1)
    x = effects.x
    has_data = members(axes[by], x[:, by], settings) @ members(axes[j], x[:, j], values).T

    def turns(k: int, s: int, t: int) -> bool:
        rises = np.diff(means[k, s : t + 1])
        sds = np.linalg.norm(np.diff(errors[k, s : t + 1], axis=0), axis=1)
        back = -rises * np.sign(rises.sum())
        return is_number and back[back > sds].sum() > TURN * np.abs(rises).sum()

    best = None
    for i, k in combinations(range(len(settings)), 2):
        gaps, noise = means[i] - means[k], errors[i] - errors[k]
        for s, t in combinations(np.flatnonzero(has_data[i] & has_data[k]), 2):
            z = abs(gaps[t] - gaps[s]) / (np.linalg.norm(noise[t] - noise[s]) or np.inf)
            if (best is None or z > best[0]) and not turns(i, s, t) and not turns(k, s, t):
                best = z, i, k, s, t
    if best is None:
        return None
    z, i, k, s, t = best
    changes, last = means[[i, k], t] - means[[i, k], s], len(values) - 1
    is_slope = is_number and not turns(i, 0, last) and not turns(k, 0, last)
    if is_slope:
        slopes = effects.slopes(j, by, settings[[i, k]])
        gap = np.diff(slopes.estimate[:, 0])[0] * np.sign(np.diff(changes)[0])
        is_slope = gap > np.hypot(*(slopes.high - slopes.estimate)[:, 0])
        changes = slopes.estimate[:, 0] if is_slope else changes
    changes = changes if is_slope else changes * effects.unit(model)
    return Contrast(z, j, by, values[[s, t]], settings[[i, k]], changes, bool(is_slope))


def in_words(effects: Effects, contrast: Contrast) -> str:
    cases, order = effects.study.cases, np.argsort(-np.abs(contrast.changes))
    along, by = cases.columns[contrast.j], cases.columns[contrast.by]
    (big, small), (here, there) = contrast.changes[order], map(by.label, contrast.settings[order])
    digits = 2 if abs(big - small) > abs(big) / 5 else 3
    first, second = (
        f"{'rises' if change > 0 else 'falls'} by {number(abs(change), digits)}"
        for change in (big, small)
    )
    if abs(small) < HARDLY * abs(big):
        second = "but hardly changes"
    elif big * small > 0:
        second = f"and by {number(abs(small), digits)}"
    else:
        second = f"but {second}"
    start, end = map(along.label, contrast.step)
    lead = f"As {along.name} goes from {start} to {end}"
    if contrast.is_slope:
        lead = f"For each {'unit' if along.is_number else 'day'} of {along.name}"
    return (
        f"{lead}, {_quantity(effects)} {first} where {by.name} is {here}, {second} where it "
        f"is {there}."
    )


def _quantity(effects: Effects) -> str:
    cases, outcomes = effects.study.cases, effects.study.response.outcomes
    if outcomes and np.ptp(outcomes) == 1:
        return f"the chance of {cases.outcome}"
    return f"the rate of {cases.response}" if "exposure" in cases.roles else cases.response
