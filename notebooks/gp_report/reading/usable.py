"""Which of a table's columns cannot be inputs, and why."""

import numpy as np
import pandas as pd

from gp_helpers import Array

from .frames import is_text
from .roles import is_same

NEARLY_ALL = 0.8  # of a column's texts: if so many differ, they name the rows
ROLES = {
    "group": "it names the groups.",
    "weights": "it holds the weights.",
    "exposure": "it holds the exposure.",
}
TO_KEEP = "To keep it, name it in keep= (--inputs)."


def why_no_input(column: pd.Series, y: Array, group: pd.Series | None, wanted: bool) -> str:
    """Empty if it is one."""
    distinct = column.nunique()
    if distinct + (is_text(column) and column.hasnans) < 2:
        return "it is empty or never varies. To keep it, add rows in which it differs."
    if group is not None and is_text(column) and is_same(column, group):
        return ROLES["group"]
    if wanted:
        return ""
    if is_text(column) and distinct > NEARLY_ALL * column.count():
        return f"nearly every row has a different text, as an identifier does. {TO_KEEP}"
    if column.dtype.kind in "iuf" and distinct == len(column) and _is_rank(column, y):
        return f"it only numbers the rows in order of the response. {TO_KEEP}"
    return ""


def _is_rank(column: pd.Series, y: Array) -> bool:
    if column.min() not in (0, 1) or (np.diff(np.sort(column)) != 1).any():
        return False
    in_order = pd.Series(y[np.argsort(column.to_numpy())]).dropna()
    return in_order.is_monotonic_increasing or in_order.is_monotonic_decreasing
