"""Predictions for rows that the fit has not seen: a test table's, or by cross-validation."""

from collections.abc import Callable

import numpy as np

from gp_helpers import Array

from ...display.progress import progress
from ...reading.cases import Cases

FOLDS = 5


def folds(cases: Cases) -> np.ndarray:
    """A seeded fold for each case. A group stays whole, so that it is new when it is predicted."""
    units = np.arange(len(cases.y)) if cases.groups is None else cases.groups
    distinct, places = np.unique(units, return_inverse=True)
    return (np.random.default_rng(1).permutation(len(distinct)) % FOLDS)[places]


def cross_validate(cases: Cases, predict: Callable[[Cases, Array], Array]) -> Array:
    """`predict` takes training cases and other inputs (m, p), and gives columns (m, k)."""
    fold, parts = folds(cases), []
    with progress(fold.max() + 1, "Cross-validating") as bar:
        for number in np.unique(fold):
            parts.append(predict(cases.subset(fold != number), cases.x[fold == number]))
            bar.update()
    return np.concatenate(parts)[np.argsort(np.argsort(fold, kind="stable"))]
