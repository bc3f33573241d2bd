"""Arrays, lists, and pandas, polars or Arrow tables -> DataFrames with typed columns."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from gp_helpers import Array

from ..display.numerals import listed, spans
from .columns import Texts

BLANK = "(blank)"
MOST_NAMED = 12


def as_frame(x: Any, name: str) -> tuple[pd.DataFrame, bool]:
    """x as a DataFrame, and whether its columns' names are the user's."""
    attrs = getattr(x, "attrs", {})
    if type(x).__module__.startswith("polars"):
        columns = x.get_columns() if hasattr(x, "get_columns") else [x]
        x = {column.name or 0: _from_polars(column) for column in columns}
    elif hasattr(x, "to_pandas"):  # as Arrow's tables and arrays have
        x = x.to_pandas()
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
    kind, cells = type(column.dtype).__name__, pd.Series(column.to_numpy())
    if kind == "Enum":
        return cells.astype(pd.CategoricalDtype(column.dtype.categories.to_list()))
    return cells.astype("category") if kind == "Categorical" else cells


def one_column(values: Any, x: Any, index: pd.Index, name: str) -> pd.Series:
    """A value for each row of x, whose frame has that index."""
    frame, named = as_frame(values, name)
    if frame.shape != (len(index), 1):
        raise ValueError(
            f"{name} has shape {frame.shape}, but the inputs need {len(index)} rows, 1 column"
        )
    have_indexes = all(isinstance(one, pd.Series | pd.DataFrame) for one in (x, values))
    if have_indexes and not frame.index.equals(index):
        raise ValueError(
            f"the index of {name} differs from that of the inputs, so their rows may not match. "
            f"Take both from one table, or pass {name}.to_numpy() to match them by position"
        )
    return frame.iloc[:, 0].set_axis(index).rename(frame.columns[0] if named else name)


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind in "OUS"


def typed(column: pd.Series) -> pd.Series:
    """Text that spells numbers or dates becomes them. A declared category stays one."""
    if not is_text(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return Texts(column.astype(object), ".").typed()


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
    texts = [normalize("NFC", text) or BLANK for text in texts] + [
        BLANK
    ]  # a missing cell's code is -1
    places, levels = pd.factorize(np.array(texts, object))
    return pd.Categorical.from_codes(places[values.codes], levels).remove_unused_categories()


def places(labels: pd.Index) -> str:
    """Rows as their owner knows them: by line in a file, or by a table's index."""
    if labels.dtype.kind in "iu":
        return spans(labels, "line" if labels.name == "line" else "row")
    more = [f"{len(labels) - MOST_NAMED:,} more"] * (len(labels) > MOST_NAMED)
    return f"row{'s' * (len(labels) > 1)} {listed([*map(str, labels[:MOST_NAMED]), *more])}"


def require(names: Iterable[str], among: Iterable[str], table: str = "the table") -> None:
    """Refuse a name that is not a column, and suggest the nearest that is."""
    columns = {name.casefold(): name for name in among}
    for name in names:
        if name not in among:
            nearest = get_close_matches(name.casefold(), columns, n=1)
            hint = f"Did you mean {columns[nearest[0]]!r}? " if nearest else ""
            listing = ", ".join(map(repr, among))
            raise ValueError(f"{table} has no column {name!r}. {hint}The columns are {listing}")
