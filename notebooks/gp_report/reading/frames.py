"""Arrays, lists, and pandas or polars tables -> DataFrames with typed columns."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from gp_helpers import Array

from .columns import typed_column

BLANK = "(blank)"


def as_frame(x: Any, name: str) -> tuple[pd.DataFrame, bool]:
    """x as a DataFrame, and whether its columns' names are the user's."""
    attrs = getattr(x, "attrs", {})
    if type(x).__module__.startswith("polars"):
        columns = x.get_columns() if hasattr(x, "get_columns") else [x]
        x = {column.name or 0: _from_polars(column) for column in columns}
    elif not isinstance(x, dict) and np.ndim(x) not in (1, 2):
        raise ValueError(f"{name} must be a table, with a row for each case")
    frame = pd.DataFrame(x)
    if frame.columns.has_duplicates:
        raise ValueError(f"{name} has two columns with one name")
    named = all(isinstance(column, str) for column in frame.columns)
    if not named:
        frame = frame.set_axis([f"x{j + 1}" for j in range(frame.shape[1])], axis=1)
    frame.attrs = attrs
    return frame, named


def _from_polars(column: Any) -> pd.Series:
    declared = str(column.dtype).startswith(("Categorical", "Enum"))
    return pd.Series(column.to_numpy(), dtype="category" if declared else None)


def one_column(values: Any, rows: int, name: str) -> pd.Series:
    frame, named = as_frame(values, name)
    if frame.shape != (rows, 1):
        raise ValueError(
            f"{name} has shape {frame.shape}, but the inputs need {rows} rows, 1 column"
        )
    return frame.iloc[:, 0].rename(frame.columns[0] if named else name)


def typed(column: pd.Series) -> pd.Series:
    """Text that spells numbers or dates becomes them. A declared category stays one."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return typed_column(column.reset_index(drop=True)).set_axis(column.index)


def as_numbers(column: pd.Series) -> Array | None:
    """A typed column as floats, with NaN where missing and dates in days; None if it is text."""
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(days=1)
    if column.dtype.kind not in "biuf":
        return None
    values = column.to_numpy(float, na_value=np.nan)
    if np.isinf(values).any():
        raise ValueError(f"column {column.name!r} is infinite at index {np.isinf(values).argmax()}")
    return values


def as_labels(column: pd.Series) -> pd.Categorical:
    """Each cell's level as text, so that 2, 2.0 and "2" agree. Declared levels keep their order."""
    values = pd.Categorical(column).remove_unused_categories()
    texts = [f"{v:.15g}" if isinstance(v, float) else str(v).strip() for v in values.categories]
    texts = [text or BLANK for text in texts] + [BLANK]  # a missing cell's code is -1
    places, levels = pd.factorize(np.array(texts, object))
    return pd.Categorical.from_codes(places[values.codes], levels).remove_unused_categories()


def require(names: Iterable[str], among: Iterable[str], table: str = "the table") -> None:
    """Refuse a name that is not a column, and suggest the nearest that is."""
    columns = {name.casefold(): name for name in among}
    for name in names:
        if name not in among:
            nearest = get_close_matches(name.casefold(), columns, n=1)
            hint = f"Did you mean {columns[nearest[0]]!r}? " if nearest else ""
            listing = ", ".join(map(repr, among))
            raise ValueError(f"{table} has no column {name!r}. {hint}The columns are {listing}")
