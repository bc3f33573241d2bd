"""How large an interaction is: its root mean square over the rows, beyond the separate effects."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from gp_helpers import Array

from ...sampling import sample_cases
from ..model.axes import Number
from ..model.model import Model
from ..model.terms import Term, stacked
from .evidence import AMPLITUDES, Evidence
from .scores import scores_of
from .selection import LEVEL, Test

CASES, DRAWS = 2000, 2000  # either gives a limit to about 2%
CASES_A_MODE = 25  # a curve with more modes than this allows would swallow the interaction too


class Size(NamedTuple):
    estimate: float
    low: float
    high: float


def size_of(test: Test, model: Model) -> Size:
    """On the model's scale, with a 95% interval that allows for the unknown amplitude."""
    if np.isnan(test.p_value):
        return Size(np.nan, np.nan, np.nan)
    term, places, evidence = _fullest(test, model)
    is_known = ~np.isnan(model.data.x[:, test.inputs]).any(1)
    rows = sample_cases(model.counts.astype(int) * is_known, CASES)
    tables, separate = model.design.tables(rows), [np.ones((1, len(rows)))]
    for j in test.inputs:  # with correlated inputs, part of a product is additive
        axis = model.data.axes[j]
        count = 1 + len(rows) // CASES_A_MODE if isinstance(axis, Number) else None
        separate.append(tables[j][axis.modes[:count]])
    shapes, A = stacked([term], tables)[places].T @ evidence.directions, np.vstack(separate).T
    shapes -= A @ np.linalg.lstsq(A.T @ A, A.T @ shapes)[0]
    metric = model.scale**2 * shapes.T @ shapes / len(rows)

    def size(coefficients: Array) -> Array:
        return np.sqrt(((coefficients @ metric) * coefficients).sum(-1).clip(0))

    variances = 1 / (1 / AMPLITUDES[:, None] + evidence.information)
    means, rng = variances * evidence.scores, np.random.default_rng(0)
    # The prior on the term's standard deviation is half-Cauchy, at the scale of the response's.
    probabilities = softmax(evidence.gains + np.log(AMPLITUDES) / 2 - np.log1p(AMPLITUDES))
    picks = rng.choice(len(AMPLITUDES), DRAWS, p=probabilities)
    draws = rng.normal(means[picks], np.sqrt(variances[picks]))
    low, high = np.quantile(size(draws), [LEVEL / 2, 1 - LEVEL / 2])
    estimate = float(size(probabilities @ means))
    # No draw is ever exactly zero, so zero is in the interval when the test says that it is.
    return Size(estimate, 0.0 if test.p_value >= LEVEL else min(low, estimate), max(high, estimate))


def _fullest(test: Test, model: Model) -> tuple[Term, list[int], Evidence]:
    """The model's own term for these inputs, if it has one: that has more features than a test."""
    for term in model.interactions:
        if term.inputs == test.inputs:
            places, variances = list(range(len(term))), term.variances(model.hypers_of(term))[0]
            (score,) = scores_of(model, [term])
            return term, places, Evidence.of(score, places, variances / variances.sum(), test.noise)
    return test.candidate, list(test.candidate.smooth), test.evidence
