"""Effects and means as tables, under the user's own names."""

import numpy as np
import pandas as pd

from gp_helpers import Array

from ...reading.frames import require
from .effects import Effects, Estimates
from .settings import ACROSS_THE_RANGE, LOW_MIDDLE_HIGH, values_of


def places_of(effects: Effects, *names: str) -> list[int]:
    inputs = effects.study.cases.inputs
    require([str(name) for name in names], inputs, "the model")
    places = [inputs.index(str(name)) for name in names]
    if len(set(places)) < len(places):
        raise ValueError(f"name two different inputs, not {names[0]!r} twice")
    for j in places:
        if len(effects.study.data.axes[j].values) < 2:
            raise ValueError(f"{inputs[j]!r} has only one value in the rows that were fitted")
    return places


def effects_table(effects: Effects, input: str, by: str | None) -> pd.DataFrame:
    j, values, k, settings = _chosen(effects, input, by)
    keys = {} if k is None else {k: settings[:, None]}
    keys |= {j: values[1:]} if effects.study.cases.columns[j].levels else {}
    return _table(effects, keys, effects.of(j, values, k, settings))


def means_table(effects: Effects, input: str, by: str | None) -> pd.DataFrame:
    j, values, k, settings = _chosen(effects, input, by)
    keys = {j: values} | ({} if k is None else {k: settings[:, None]})
    return _table(effects, keys, effects.means(j, values, k, settings))


def _chosen(effects: Effects, input: str, by: str | None) -> tuple[int, Array, int | None, Array]:
    names = [input] if by is None else [input, by]
    axes, (j, *others) = effects.study.data.axes, places_of(effects, *names)
    values = values_of(axes[j], ACROSS_THE_RANGE)
    if not others:
        return j, values, None, np.zeros(1)
    return j, values, others[0], values_of(axes[others[0]], LOW_MIDDLE_HIGH)


def _table(effects: Effects, keys: dict[int, Array], found: Estimates) -> pd.DataFrame:
    cells = {}
    for j, values in keys.items():
        column = effects.study.cases.columns[j]
        name = f"{column.name} (input)" if column.name in found._fields else column.name
        cells[name] = column.cells(np.broadcast_to(values, found.estimate.shape).ravel())
    return pd.DataFrame(cells | {name: part.ravel() for name, part in found._asdict().items()})
