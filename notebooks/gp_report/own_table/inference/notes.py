"""What the fit left out, or had to allow for."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from ...display.numerals import exact, listed
from ..model.axes import MAX_LEVELS, Number
from .noise_fitting import RESOLVED
from .significance import FEW_CLUSTERS
from .study import Study
from .timelines import along, neighbours_z

MOST_NAMED = 12
IF_A_CODE = "If it stands for a missing value, give it in missing= (--missing)."
ORDER_LEVEL = 0.001  # so that a table in no order is hardly ever asked for its times


def notes(study: Study) -> list[str]:
    return [*_cells(study), *_untested(study), *correlation(study)]


def _cells(study: Study) -> Iterator[str]:
    cases = study.cases
    for j, (column, axis) in enumerate(zip(cases.columns, study.data.axes, strict=True)):
        if isinstance(axis, Number) and len(rows := study.rows[axis.far]):
            shown = f" ({listed(map(exact, np.unique(cases.x[rows, j])))})" * (not column.is_date)
            yield (
                f"At {cases.places(rows)}, {column.name}{shown} lies far beyond its other values. "
                "It stays, with little pull on the rest of the fit, but it may be a slip. "
                f"{IF_A_CODE}"
            )
        if len(column.levels or []) > MAX_LEVELS:
            yield f"Only the {MAX_LEVELS} commonest levels of {column.name} are told apart."
    for row in study.outliers:
        yield (
            f"At {cases.places([row])}, {cases.response} ({exact(cases.y[row])}) is far from what "
            "the other rows predict. The row stays, with little pull on the fit: one of its cells "
            f"may be a slip. {IF_A_CODE}"
        )


def _untested(study: Study) -> Iterator[str]:
    untested = (test.inputs for test in study.findings.pairs if np.isnan(test.p_value))
    if names := [" and ".join(study.cases.inputs[j] for j in pair) for pair in sorted(untested)]:
        more = f"; and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
        yield (
            "The design cannot separate these pairs from the other effects or the noise, so they "
            f"are untested: {'; '.join(names[:MOST_NAMED])}{more}."
        )


def correlation(study: Study) -> Iterator[str]:
    model, timeline = study.findings.model, study.additive.timeline
    noise, groups = model.noise, model.noise.layout.groups
    if groups is not None:
        count = groups.max() + 1
        yield (
            f"The rows come in {count:,} groups, within which the noise has a correlation of "
            f"about {noise.neighbours:.1f}. The tests allow for that."
            + " So few groups say little of an input that is fixed within each."
            * int(count < FEW_CLUSTERS)
        )
    elif timeline:
        names = [study.cases.inputs[j] for j in timeline.inputs] + ["time"] * (
            "time" in study.cases.roles
        )
        yield (
            f"In order of {' and then '.join(names)}, the noise in neighbouring rows has a "
            f"correlation of about {noise.neighbours:.1f}. The tests allow for that."
            + " If another column gives the order, name it in time= (--time)."
            * ("time" not in study.cases.roles)
        )
    elif _follows_the_file(study):
        yield (
            "The errors of neighbouring rows are alike, and the tests take them as independent. If "
            "the rows are in order of time, give time= (--time); if they come from subjects or "
            "sites, give group= (--group)."
        )


def _follows_the_file(study: Study) -> bool:
    model, steps = study.findings.model, np.diff(study.cases.y)
    is_sorted = (steps >= 0).all() or (steps <= 0).all()
    if is_sorted or model.posterior.noise < RESOLVED or model.counts.max() > 1:
        return False
    in_file = along(model.counts, study.rows.astype(float))
    return neighbours_z(model.residuals / model.noise.sds, in_file) > -ndtri(ORDER_LEVEL)
