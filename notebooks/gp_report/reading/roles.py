"""Columns that describe the rows and do not explain the response: groups, times and weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gp_helpers import Array

from .frames import as_labels, as_numbers, one_column, require, typed


def role_columns(x: Any, frame: pd.DataFrame, given: Mapping[str, Any]) -> dict[str, pd.Series]:
    """Each role's column. It is given by name or by its values, or else by `load_columns`."""
    given = frame.attrs.get("roles", {}) | {role: v for role, v in given.items() if v is not None}
    require([value for value in given.values() if isinstance(value, str)], frame.columns, "x")
    return {
        role: frame[value] if isinstance(value, str) else one_column(value, x, frame.index, role)
        for role, value in given.items()
    }


def role_values(role: str, column: pd.Series) -> Array:
    """Numbers, with NaN where one is missing. The rows that name no group form one."""
    if role == "group":
        return as_labels(column).codes.astype(float)
    values = as_numbers(typed(column))
    if values is None:
        kind = "numbers or dates" if role == "time" else "numbers"
        raise ValueError(f"{role} must hold {kind}, and {column.name!r} holds text")
    if role != "time" and (values < 0).any():
        raise ValueError(
            f"{role} cannot be negative, and {column.name!r} has {np.nanmin(values):g}"
        )
    if role == "weights" and len(broken := values[np.abs(values - values.round()) > 1e-6]):
        raise ValueError(
            f"weights count trials or identical cases, so they are whole numbers, and "
            f"{column.name!r} has {broken[0]:g}"
        )
    return values.round() if role == "weights" else values


def is_same(column: pd.Series, other: pd.Series) -> bool:
    """Whether the two sort the rows into the same classes."""
    return np.array_equal(pd.factorize(column)[0], pd.factorize(other)[0])
