"""All that `compare` finds, worked out as it is asked for."""

from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from gp_helpers import Array

from ...reading.cases import Cases
from ...threads import one_blas_thread
from ..model.blend import BLEND
from ..model.predictor import Predictor
from .baselines import Baselines, Scores
from .contrast import Contrast, in_words, surest_contrast
from .effect_tables import effects_table, means_table, places_of
from .effects import Effects
from .held_out import at_every_row, can_keep_hyperparameters, clusters_of, cross_validate
from .notes import notes
from .pairs import interaction_table
from .selection import LEVEL
from .study import Study
from .verdict import verdict


class Comparison:
    """The tests are run at once. Predictions and cross-validation wait until they are asked for."""

    def __init__(self, study: Study, test: Cases | None) -> None:
        self.study, self.test = study, test
        self.cases, self.estimator = study.used, Effects(study)
        self._contrasts: dict[tuple[str, str], Contrast | None] = {}
        with one_blas_thread():
            self.notes = study.cases.notes + notes(study) + (test.notes if test else [])
        self.p_value = study.findings.p_value
        self.interaction = self.p_value < LEVEL

    @property
    def adds_up_on(self) -> str | None:
        """The scale of a link, if the inputs interact as recorded but not there."""
        return self.study.adds_up_on

    @property
    def chosen(self) -> Predictor:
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
        tests = (t for t in findings.tests if len(t.inputs) == 3 and findings.passes(t))
        with one_blas_thread():
            return interaction_table(findings, tests, self.cases.inputs, places)

    @property
    def interacting(self) -> list[list[str]]:
        """The names in each pair that interacts, and then in each triple."""
        pairs = self.pairs[self.pairs.interacts]
        return pairs.iloc[:, :2].to_numpy().tolist() + self.triples.iloc[:, :3].to_numpy().tolist()

    @cached_property
    def verdict(self) -> str:
        with one_blas_thread():
            return verdict(self.study, self.pairs, self.triples, self.in_words)

    def effects(self, input: str, by: str | None = None) -> pd.DataFrame:
        """A number's average slope, or each level's difference from the first, with 95% limits.

        It is averaged over all the rows, with `by` set to each of its levels or a few values.
        """
        with one_blas_thread():
            return effects_table(self.estimator, input, by)

    def means(self, input: str, by: str | None = None) -> pd.DataFrame:
        """The fitted mean at each level or a few values, averaged over the other inputs."""
        with one_blas_thread():
            return means_table(self.estimator, input, by)

    def contrast(self, first: str, second: str) -> Contrast | None:
        """Where the effect of one differs most surely with the other."""
        if (first, second) not in self._contrasts:
            with one_blas_thread():
                found = surest_contrast(self.estimator, *places_of(self.estimator, first, second))
            self._contrasts[first, second] = found
        return self._contrasts[first, second]

    def in_words(self, first: str, second: str) -> str:
        if contrast := self.contrast(first, second):
            return in_words(self.estimator, contrast)
        return f"No two values of {second} show a clear difference in the effect of {first}."

    def predict(self, x: Any) -> Array:
        """Means (m,): for two outcomes, probabilities. A missing input is averaged over."""
        with one_blas_thread():
            return self.chosen.predict(self.cases.inputs_of(x, "x"))

    def interval(self, x: Any, level: float = 0.95) -> Array:
        """Limits (m, 2) that hold a new response with this probability.

        A share's or a rate's depend on its trials or exposure: x's own, or else the median.
        """
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, not {level}")
        sizes = self.study.response.sizes(self.cases.roles_of(x, "x"))
        with one_blas_thread():
            return self.chosen.interval(self.cases.inputs_of(x, "x"), level, sizes)

    @property
    def leaves_one_out(self) -> bool:
        """Whether the held-out errors come from the one fit, and not from a fit to each fold."""
        return self.test is None and can_keep_hyperparameters(self.study)

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """Each test row's prediction and 95% interval; without any, each row's from other folds."""
        response = self.study.response

        def limits(study: Study, rows: Cases) -> Array:
            means = study.predictor.predict(rows.x)
            ends = study.predictor.interval(rows.x, 1 - LEVEL, response.sizes(rows.roles))
            return np.transpose(np.vstack([means, ends.T]) * rows.roles.get("exposure", 1))

        with one_blas_thread():
            if self.test:
                columns = limits(self.study, self.test)
            elif self.leaves_one_out:
                own = np.column_stack(self.chosen.left_out(1 - LEVEL))
                own *= np.c_[self.cases.roles.get("exposure", [1])]
                columns = at_every_row(self.study, own, partial(limits, self.study))
            else:
                columns = cross_validate(
                    self.study, lambda some, rows: limits(Study(some, response), rows)
                )
        rows, headings = self.test or self.study.cases, ["observed", "predicted", "low", "high"]
        return pd.DataFrame(np.column_stack([rows.y, columns]), rows.index, headings)

    @property
    def held_out_counts(self) -> Array:
        """How many cases each of those rows stands for."""
        rows = self.test or self.study.cases
        return self.study.response.modelled(rows.y, rows.roles)[2] * rows.are_informative

    @cached_property
    def baselines(self) -> Baselines:
        with one_blas_thread():
            return Baselines(self.cases, self.study.response)

    @cached_property
    def scores(self) -> Scores:
        """Every model's residuals on the held-out rows."""
        rows, response = self.test or self.study.cases, self.study.response

        def means(models: Baselines, rows: Cases) -> Array:
            return np.column_stack(list(models.predict(rows).values()))

        with one_blas_thread():
            if self.test:
                columns = means(self.baselines, self.test)
            elif self.leaves_one_out:
                own = np.column_stack([*self.baselines.left_out(self.cases).values()])
                columns = at_every_row(self.study, own, partial(means, self.baselines))
            else:
                columns = cross_validate(
                    self.study, lambda some, rows: means(Baselines(some, response), rows)
                )
        predicted = dict(zip(self.baselines.models, columns.T, strict=True))
        predicted[BLEND] = self.held_out.predicted.to_numpy()
        residuals = {name: rows.y - values for name, values in predicted.items()}
        clusters = clusters_of(self.study, rows)
        if clusters is None and not rows.are_originals.all():
            clusters = np.unique(rows.originals, return_inverse=True)[1]
        return Scores(residuals, self.held_out_counts, clusters)

    @property
    def table(self) -> pd.DataFrame:
        """A row a model: errors, log probability, and hyperparameters in the user's units."""
        table = self.baselines.table(self.scores, self.cases.inputs)
        table.loc[BLEND, "cases"] = self.study.counts.sum()
        return table

    def __repr__(self) -> str:
        return self.verdict
