"""How large an interaction is: its root mean square over the rows, beyond the separate effects."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ..model.axes import Number
from ..model.model import Model
from .selection import LEVEL
from .trials import AMPLITUDES, Trial, evidence, weigh

ROWS, DRAWS = 2000, 2000


class Size(NamedTuple):
    estimate: float
    low: float
    high: float


def size_of(trial: Trial, model: Model) -> Size:
    """In the response's units, with a 95% interval that allows for the unknown amplitude."""
    if np.isnan(trial.p_value):
        return Size(np.nan, np.nan, np.nan)
    for term in model.interactions:
        if term.inputs == trial.term.inputs:
            trial = replace(weigh(model, term), p_value=trial.p_value)
    design, rng = model.design, np.random.default_rng(0)
    rows = rng.permutation(len(design.y))[:ROWS]
    of_inputs, separate = design.of_inputs(rows, trial.term.inputs), [np.ones((1, len(rows)))]
    for j in trial.term.inputs:  # with correlated inputs, part of a product is additive
        count = 1 + len(rows) // 25 if isinstance(design.axes[j], Number) else None
        separate.append(of_inputs[j][1][:count])
    shapes, A = trial.term.features(of_inputs).T @ trial.directions, np.vstack(separate).T
    shapes -= A @ np.linalg.lstsq(A.T @ A, A.T @ shapes)[0]
    metric = model.scale**2 * shapes.T @ shapes / len(rows)

    def size(coefficients: np.ndarray) -> np.ndarray:
        return np.sqrt(((coefficients @ metric) * coefficients).sum(-1).clip(0))

    gains = evidence(trial.strengths, trial.scores)
    variances = 1 / (1 / AMPLITUDES[:, None] + trial.strengths)
    means = variances * trial.scores
    # The prior on the term's standard deviation is half-Cauchy, at the scale of the response's.
    chances = softmax(gains + np.log(AMPLITUDES) / 2 - np.log1p(AMPLITUDES))
    picks = rng.choice(len(AMPLITUDES), DRAWS, p=chances)
    draws = means[picks] + np.sqrt(variances[picks]) * rng.normal(size=(DRAWS, len(trial.scores)))
    low, high = np.quantile(size(draws), [0.025, 0.975])
    estimate = float(size(chances @ means))
    # No draw is ever exactly zero, so zero is in the interval when the test says that it is.
    return Size(
        estimate, 0.0 if trial.p_value >= LEVEL else min(low, estimate), max(high, estimate)
    )
