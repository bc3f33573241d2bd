"""All the fitting behind one answer: cases go in; findings and a model that predicts come out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gp_helpers import Array

from ...reading.cases import Cases
from ...threads import one_blas_thread, side_by_side
from ..model.axes import Axis, Category, Codes, Number
from ..model.blend import Blend, Chances
from ..model.design import Design
from ..model.model import Model
from .correlation import with_correlation
from .selection import LEVEL, Findings, find_interactions, grow, screen
from .wild import wild_cells, wild_residuals


@dataclass(frozen=True)
class Study:
    findings: Findings  # on the response as recorded
    in_logs: Findings | None  # if its logarithm is the more probable scale
    models: list[Model]  # for predicting: one for each of those two
    cases: Cases
    used: Codes  # which of the cases, in the order of the model's rows
    wild: dict[int, int | None]  # the others, each with its wild column if that is known

    @cached_property
    def predictor(self) -> Blend | Chances:
        if self.models[0].outcomes is not None:
            return Chances(self.models[0])
        with one_blas_thread():
            return Blend(self.cases.x[self.used], self.cases.y[self.used], *self.models)

    @property
    def adds_up_in_logs(self) -> bool:
        """The evidence must fade there: slipping just over the line is not enough."""
        recorded = self.findings.p_value
        in_logs = self.in_logs.p_value if self.in_logs else 0.0
        faded = in_logs > max(LEVEL, 5 * recorded) or in_logs > max(LEVEL / 5, 100 * recorded)
        return recorded < LEVEL and faded


def study(cases: Cases) -> Study:
    """Fit and test, without the rows that hold a wild cell."""
    table = np.column_stack([cases.x, cases.y])
    numeric = [column.levels is None for column in cases.columns] + [True]
    wild: dict[int, int | None] = {
        int(i): int(j) for i, j in np.argwhere(wild_cells(table * numeric))
    }
    with one_blas_thread():
        return _fit(cases, wild, check=True)


def _far_from(model: Model, least: float) -> tuple[Codes, Array]:
    """The rows whose errors dwarf the rest, and every row's error."""
    y = model.centre + model.scale * model.design.y
    errors = np.abs(y - model.fitted)
    rows = np.argsort(-errors)[:2000]
    errors[rows] /= np.sqrt(1 - model.leverages(rows))  # so that each has the noise's variance
    return wild_residuals(errors, least), errors


def _far_rows(y: Array, recorded: Model, logged: Model | None = None) -> Codes:
    """If the logarithm is the better scale, a row must stand out there too."""
    far, _ = _far_from(recorded, least=0.5 * np.median(np.abs(y - np.median(y))))
    if logged is None:
        return far
    far_in_logs, errors = _far_from(logged, least=1.0)
    return np.union1d(far[errors[far] > 6 * np.median(errors)], far_in_logs)


def _fit(cases: Cases, wild: dict[int, int | None], check: bool = False) -> Study:
    used, groups = np.delete(np.arange(len(cases.y)), list(wild)), None
    if cases.groups is not None:
        used = used[np.argsort(cases.groups[used], kind="stable")]
        groups = np.unique(cases.groups[used], return_inverse=True)[1]
    x, y = cases.x[used], cases.y[used]
    axes: list[Axis] = [
        (Category if c.levels else Number)(v) for c, v in zip(cases.columns, x.T, strict=True)
    ]
    design = Design(axes, y, groups)
    binary = bool(np.isin(y, (0, 1)).all())

    additive = Model.additive(design, binary)
    findings = find_interactions(screen(with_correlation(additive)))
    if binary:
        return Study(findings, None, [_for_predicting(findings)], cases, used, wild)

    in_logs = None
    if y.min() > 0 and y.max() > 1.5 * y.min():
        logged = Model.additive(replace(design, y=np.log(y)))
        if logged.log_prob - np.log(y).sum() > additive.log_prob:
            in_logs = screen(with_correlation(logged))
    models = list(side_by_side(_for_predicting, filter(None, (findings, in_logs))))
    if check and len(far := _far_rows(y, *models)):
        return _fit(cases, wild | dict.fromkeys(used[far].tolist()))
    return Study(findings, in_logs, models, cases, used, wild)


def _for_predicting(findings: Findings) -> Model:
    model = findings.model
    if model.design.groups is not None:  # a pair could be paid for fitting the groups' own quirks
        passing = [trial for trial in findings.trials if findings.passes(trial)]
        return grow(model, passing)
    model = grow(model, findings.trials)
    # A new row has no known neighbours.
    return model.on(replace(model.design, correlation=0.0)) if model.design.correlation else model
