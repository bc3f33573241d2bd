"""How alike the noise is within a group, or between neighbouring rows."""

from dataclasses import replace

import numpy as np

from ..model.design import Design
from ..model.model import Model
from ..model.posterior import LEAST_NOISE
from ..model.terms import interaction
from .selection import candidates
from .trials import try_terms

CORRELATIONS = 0.15, 0.3, 0.45, 0.6, 0.72, 0.82, 0.9, 0.96, 0.99
WORTHWHILE = 1.5  # nats
ROWS = 4000  # plenty for one number


def with_correlation(additive: Model) -> Model:
    """The same model with the most probable correlation, which is usually none."""
    design = additive.design
    if design.groups is None and not _drifts(additive):
        return additive
    model = additive if len(design.y) <= ROWS else additive.on(design.head(ROWS))
    if design.groups is None:
        # In a sorted table a missed interaction also makes neighbours alike, so let it compete.
        trials = try_terms(model, candidates(design.axes, triples=False))
        best = [t for t in sorted(trials, key=lambda t: -t.gain)[:2] if t.gain > WORTHWHILE]
        model = model.plus([interaction(trial.term.inputs, design.axes) for trial in best])
    if model.posterior.noise < 100 * LEAST_NOISE:  # an exact table has no noise to be alike
        return additive
    best_model = model
    for correlation in CORRELATIONS:
        model = model.on(replace(model.design, correlation=correlation))
        if model.log_prob > best_model.log_prob:
            best_model = model
        elif model.log_prob < best_model.log_prob - 3:
            break
    found = best_model.design.correlation
    return additive.on(replace(design, correlation=found)) if found else additive


def _drifts(model: Model) -> bool:
    """Whether each residual resembles the last by more than chance."""
    design, n = model.design, len(model.design.y)
    if n <= 40 or _sorted_by_response(
        design, design.y if model.outcomes is None else model.outcomes
    ):
        return False
    residuals = design.y - (model.fitted - model.centre) / model.scale
    residuals *= 1 if design.weights is None else np.sqrt(design.weights)
    lag_one = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals + 1e-300))
    return lag_one > max(1.5 / n**0.5, 0.05)


def _sorted_by_response(design: Design, y: np.ndarray) -> bool:
    """Such an order says nothing of time, unless an input such as a date keeps step with it."""

    def one_way(values: np.ndarray) -> float:
        return float(max(np.mean(np.diff(values) > 0), np.mean(np.diff(values) < 0)))

    in_step = any(one_way(axis.codes[: len(design.y)]) > 0.75 for axis in design.axes)
    turns = min(np.mean(np.diff(y) > 0), np.mean(np.diff(y) < 0))
    return (turns < 0.15 * one_way(y) or turns == 0) and not in_step
