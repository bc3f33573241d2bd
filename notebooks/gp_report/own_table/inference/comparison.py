"""`compare`: does the response add up over its inputs, and if not, which of them interact?"""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gp_helpers import Array

from ...reading.cases import Cases
from ...threads import one_blas_thread
from ..model.blend import BLEND, Blend, Chances
from .baselines import Baselines, Scores
from .held_out import cross_validate
from .pairs import interaction_table
from .selection import LEVEL
from .study import Study, study
from .verdict import notes, verdict


def compare(
    x: Any,
    y: Any,
    x_test: Any = None,
    y_test: Any = None,
    group: Any = None,
    keep: Collection[str] = (),
) -> Comparison:
    """Fit y (n,) on the table x (n, p), and test each pair of inputs for interaction.

    Errors are measured on the test cases if they are given, and otherwise by cross-validation.
    `group` is a label for each row, or the name of a column of them: its subject, site or batch.
    `keep` names columns to use even if they look like identifiers.
    """
    if (x_test is None) != (y_test is None):
        raise ValueError("give both x_test and y_test, or neither")
    cases = Cases.of(x, y, group, keep)
    return Comparison(cases, None if x_test is None else cases.test_cases(x_test, y_test))


class Comparison:
    """The tests are run at once. Predictions and cross-validation wait until they are asked for."""

    def __init__(self, cases: Cases, test: Cases | None) -> None:
        self.test, self.study = test, study(cases)
        self.cases = cases.subset(np.sort(self.study.used))
        self.notes = cases.notes + notes(cases, self.study) + (test.notes if test else [])
        self.p_value = self.study.findings.p_value
        self.interaction = self.p_value < LEVEL
        self.adds_up_on = "log" if self.study.adds_up_in_logs else None

    @property
    def chosen(self) -> Blend | Chances:
        """The model that predicts."""
        return self.study.predictor

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each pair of inputs, strongest first."""
        findings = self.study.findings
        with one_blas_thread():
            return interaction_table(
                findings, findings.pairs, self.cases.inputs, ["first", "second"]
            )

    @cached_property
    def triples(self) -> pd.DataFrame:
        """The same, for the three-way interactions that pass the test."""
        findings, places = self.study.findings, ["first", "second", "third"]
        trials = (t for t in findings.trials if len(t.term.inputs) == 3 and findings.passes(t))
        return interaction_table(findings, trials, self.cases.inputs, places)

    @property
    def verdict(self) -> str:
        return verdict(self.cases, self.study, self.pairs, self.triples)

    def predict(self, x: Any) -> Array:
        """Means (m,), or probabilities for a 0/1 response. A row with a missing number gets NaN."""
        return self._where_complete(x, self.chosen.predict, ())

    def interval(self, x: Any, level: float = 0.95) -> Array:
        """Limits (m, 2) that hold a new response with this probability."""
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, not {level}")
        return self._where_complete(x, lambda rows: self.chosen.interval(rows, level), (2,))

    def _where_complete(self, x: Any, work: Callable[[Array], Array], shape: tuple) -> Array:
        inputs = self.cases.inputs_of(x, "x")
        complete, values = ~np.isnan(inputs).any(1), np.full((len(inputs), *shape), np.nan)
        if complete.any():
            with one_blas_thread():
                values[complete] = work(inputs[complete])
        return values

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """Each test row's prediction and 95% interval; without any, each row's from other folds."""

        def limits(fit: Study, x: Array) -> Array:
            return np.column_stack([fit.predictor.predict(x), fit.predictor.interval(x, 0.95)])

        rows = self.test or self.cases
        with one_blas_thread():
            if self.test:
                columns = limits(self.study, rows.x)
            else:
                columns = cross_validate(rows, lambda some, x: limits(study(some), x))
        headings = ["observed", "predicted", "low", "high"]
        return pd.DataFrame(np.column_stack([rows.y, columns]), rows.index, headings)

    @cached_property
    def baselines(self) -> Baselines:
        with one_blas_thread():
            return Baselines(self.cases)

    @cached_property
    def scores(self) -> Scores:
        """Every model's residuals on the held-out rows."""

        def means(models: Baselines, x: Array) -> Array:
            return np.column_stack(list(models.predict(x).values()))

        rows, names = self.test or self.cases, self.baselines.predict(self.cases.x[:1])
        with one_blas_thread():
            if self.test:
                columns = means(self.baselines, rows.x)
            else:
                columns = cross_validate(rows, lambda some, x: means(Baselines(some), x))
        predicted = dict(zip(names, columns.T, strict=True))
        predicted[BLEND] = self.held_out.predicted.to_numpy()
        return Scores({name: rows.y - values for name, values in predicted.items()})

    @property
    def table(self) -> pd.DataFrame:
        """A row a model: errors, log probability, and hyperparameters in the user's units."""
        table = self.baselines.table(self.scores, self.cases.inputs)
        table.loc[BLEND, "cases"] = len(self.cases.y)
        return table

    def __repr__(self) -> str:
        return self.verdict
