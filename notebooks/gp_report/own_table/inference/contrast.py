"""An interaction in a sentence: one input's effect at two values of the other."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ...display.numerals import number
from ..model.axes import Number
from .effects import NORMAL, Effects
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
    """None if no two settings differ clearly where both have data. Slopes come first."""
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
    x = model.data.x
    has_data = members(axes[by], x[:, by], settings) @ members(axes[j], x[:, j], values).T

    def turns(k: int, s: int, t: int) -> bool:
        rises = np.diff(means[k, s : t + 1])
        sds = np.linalg.norm(np.diff(errors[k, s : t + 1], axis=0), axis=1)
        back = -rises * np.sign(rises.sum())
        return is_number and bool(back[back > sds].sum() > TURN * np.abs(rises).sum())

    best = None
    for i, k in combinations(range(len(settings)), 2):
        gaps, noise = means[i] - means[k], errors[i] - errors[k]
        for s, t in combinations(np.flatnonzero(has_data[i] & has_data[k]).tolist(), 2):
            z = abs(gaps[t] - gaps[s]) / (np.linalg.norm(noise[t] - noise[s]) or np.inf)
            if (best is None or z > best[0]) and not turns(i, s, t) and not turns(k, s, t):
                best = z, i, k, s, t
    if best is None or best[0] < NORMAL:
        return None
    z, i, k, s, t = best
    lines = [i, k]
    if isinstance(axes[by], Number):  # its two ends alone could hide a peak between them
        between = [m for m in range(i + 1, k) if has_data[m, [s, t]].all()]
        lines[1:1] = between[len(between) // 2 :][:1]
    changes = (means[lines, t] - means[lines, s]) * effects.unit(model)
    is_slope = is_number and not any(turns(m, 0, len(values) - 1) for m in lines)
    if is_slope:
        slopes, _, high = (part[:, 0] for part in effects.slopes(j, by, settings[lines]))
        gap = (slopes[-1] - slopes[0]) * np.sign(changes[-1] - changes[0])
        is_slope = bool(gap > np.hypot(*(high - slopes)[[0, -1]]))
        changes = slopes if is_slope else changes
    return Contrast(z, j, by, values[[s, t]], settings[lines], changes, is_slope)


def in_words(effects: Effects, contrast: Contrast) -> str:
    """It starts from the end with the larger change."""
    along, by = (effects.study.cases.columns[j] for j in (contrast.j, contrast.by))
    order = slice(None, None, 1 if abs(contrast.changes[0]) >= abs(contrast.changes[-1]) else -1)
    changes, settings = contrast.changes[order], contrast.settings[order]
    digits = 2 if np.ptp(changes) > np.abs(changes).max() / 5 else 3
    clauses: list[str] = []
    verbs = [""]
    for change, setting in zip(changes, settings, strict=True):
        verb, amount = "rises " if change > 0 else "falls ", f"by {number(abs(change), digits)}"
        if abs(change) < HARDLY * np.abs(changes).max():
            verb, amount = "hardly changes", ""
        where = f"where {'it' if clauses else by.name} is {by.label(setting)}"
        clauses.append(f"{verb * (verb != verbs[-1])}{amount} {where}")
        verbs.append(verb)
    clauses[-1] = f"{'and' if verbs[-1] == verbs[-2] else 'but'} {clauses[-1]}"
    lead = "As {} goes from {} to {}".format(along.name, *map(along.label, contrast.step))
    if contrast.is_slope:
        lead = f"For each {'unit' if along.is_number else 'day'} of {along.name}"
    return f"{lead}, {_quantity(effects)} {', '.join(clauses)}."


def _quantity(effects: Effects) -> str:
    cases, outcomes = effects.study.cases, effects.study.response.outcomes
    if outcomes and np.ptp(outcomes) == 1:
        return f"the chance of {cases.outcome}"
    return f"the rate of {cases.response}" if "exposure" in cases.roles else cases.response
