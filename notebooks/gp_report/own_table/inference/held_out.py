"""Predictions of rows that the fit has not seen. Folds keep together rows whose noise is alike."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gp_helpers import Array

from ...display.progress import progress
from ...reading.cases import Cases
from ..model.axes import Codes
from .study import Study

FOLDS = 5
RUNS = 20  # of consecutive times: enough for a standard error, as in the method of batch means
# Tuning h hyperparameters on the n rows that are scored flatters the error by 2 h / n at most
# (Akaike, 1970). Priors make that far less: the benchmark's `left_out` part measures it.
ROWS_A_HYPER = 50
MANY_ROWS = 2000  # with fewer, refitting everything takes only seconds


def can_keep_hyperparameters(study: Study) -> bool:
    """Whether the rows are independent, and so many that no one of them sways the tuning."""
    if len(study.rows) < MANY_ROWS or clusters_of(study, study.cases) is not None:
        return False
    hypers = max(len(member.model.start) for member in study.predictor.blend.members)
    levels = sum(len(c.levels or []) for c in study.cases.columns)  # the baselines tune their means
    return len(study.rows) >= ROWS_A_HYPER * max(hypers, levels)


def at_every_row(study: Study, columns: Array, predict: Callable[[Cases], Array]) -> Array:
    """From the rows that were fitted. A copy has its original's; the rest have no weight."""
    cases = study.cases
    places = np.full(cases.originals.max() + 1, -1)
    places[cases.originals[study.rows]] = np.arange(len(study.rows))
    columns, is_unseen = columns[places[cases.originals]], places[cases.originals] < 0
    if is_unseen.any():
        columns[is_unseen] = predict(cases.subset(is_unseen))
    return columns


def clusters_of(study: Study, cases: Cases) -> Codes | None:
    """Each row's group, or its run in time. None if the rows are taken as independent."""
    timeline, roles = study.additive.timeline, cases.roles
    if "group" in roles:
        clusters = np.unique(roles["group"], return_inverse=True)[1]
    elif "time" in roles:
        clusters = _runs(roles["time"])
    elif timeline and not study.cases.roles.keys() & {"time", "group"}:
        clusters = _runs(cases.x[:, list(timeline.inputs)])
    else:
        return None
    return clusters if clusters.any() else None


def _runs(when: Array) -> Codes:
    times, steps = np.unique(np.nan_to_num(when, nan=np.inf), axis=0, return_inverse=True)
    return steps * min(RUNS, len(times)) // len(times)


def folds(study: Study) -> Codes:
    """Each row's. Given times, a fold is one stretch of them, since a curve could bridge a gap."""
    cases, clusters = study.cases, clusters_of(study, study.cases)
    if clusters is None:
        order = cases.shuffled(cases.are_originals)
        fold = np.zeros(len(cases.y), np.intp)
        fold[cases.originals[order]] = np.arange(len(order)) % FOLDS
        return fold[cases.originals]
    count = clusters.max() + 1
    if "group" in cases.roles:
        return np.random.default_rng(0).permutation(count)[clusters] % FOLDS
    return clusters * FOLDS // count if "time" in cases.roles else clusters % FOLDS


def cross_validate(study: Study, predict: Callable[[Cases, Cases], Array]) -> Array:
    """`predict` takes training cases and m others, and gives columns (m, k)."""
    cases, fold, parts = study.cases, folds(study), []
    weights = cases.roles.get("weights", np.ones(len(fold)))
    held = weights[:, None] * (fold[:, None] == np.arange(FOLDS))
    if not study.response.has_trials and weights.max() > 1 and clusters_of(study, cases) is None:
        # The identical cases that one row stands for are dealt round the folds, as rows are.
        held = (weights[:, None] + FOLDS - 1 - (np.arange(FOLDS) - fold[:, None]) % FOLDS) // FOLDS
    with progress("Cross-validating", len(np.unique(fold))) as advance:
        for number in np.unique(fold):
            left = weights - held[:, number]
            roles = cases.roles | ({"weights": left} if "weights" in cases.roles else {})
            training = replace(cases, roles=roles).subset(left > 0)
            parts.append(predict(training, cases.subset(fold == number)))
            advance()
    return np.concatenate(parts)[np.argsort(np.argsort(fold, kind="stable"))]
