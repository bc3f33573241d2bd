"""Cells of text -> columns of numbers, dates or text. A stray cell is an error, never a guess."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", ".", "-", "--", "?"}
FEW_LEVELS = 12  # a column with more distinct values than this holds measurements
# Signs that do not change a number's meaning within one column.
TIDY = str.maketrans({"−": "-", "．": ".", **dict.fromkeys("$€£%\u00a0\u202f’'")})
ACCOUNTING = re.compile(r"^\((.+)\)$|^(.*\d)-$")  # (1.5) and 1.5- are negative
SPELLINGS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    )
    for mark, group in {".": ", ", ",": ". "}.items()
}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, whichever its decimal mark."""
    return any(not np.isnan(_value(cell, mark)) for mark in ".,")


def _value(cell: str, mark: str) -> float:
    if not SPELLINGS[mark].fullmatch(cell) and not SPELLINGS[mark].fullmatch(
        cell := ACCOUNTING.sub(r"-\1\2", cell.translate(TIDY).strip())
    ):
        return np.nan
    return float(cell.replace(" ", "").replace("," if mark == "." else ".", "").replace(",", "."))


def spelt_numbers(column: pd.Series, mark: str) -> pd.Series | None:
    """The column's numbers, with NaN for its other cells; None unless numbers are most of it."""
    if column.dtype.kind != "O":
        return None if column.dtype.kind == "b" else column.astype(float)
    sample = [str(cell) for cell in column.iloc[:: 1 + len(column) // 200].dropna()]
    if 2 * sum(map(is_number, sample)) < sum(not is_missing(cell) for cell in sample):
        return None
    return column.map(
        {
            cell: _value(cell, mark) if isinstance(cell, str) else cell
            for cell in column.dropna().unique()
        }
    ).astype(float)


def typed_column(column: pd.Series, mark: str = ".") -> pd.Series:
    """Floats if most cells are numbers, datetimes if all are ISO dates, otherwise text."""
    numbers = spelt_numbers(column, mark)
    if column.dtype.kind != "O":
        return column if numbers is None else numbers
    distinct = pd.Index(column.unique()).dropna()
    texts = pd.Series(distinct, distinct).astype(str).str.strip()
    if numbers is not None:
        present = column[column.isin(texts.index[~texts.str.lower().isin(MISSING)])].astype(str)
        percent = present.str.rstrip().str.endswith("%")
        strays = present[numbers[present.index].isna() | (percent != (percent.mean() > 0.5))]
        if strays.empty:
            return numbers
        if len(texts) > 12 or strays.value_counts().min() < 3:  # else levels, such as 1, 2 and 3+
            place = f"{column.index.name or 'row'} {strays.index[0]}, column {column.name!r}"
            raise ValueError(f"{place}: {strays.iloc[0]!r} is not a number")
    if len(texts) and re.match(r"\d{4}-\d\d", texts.iloc[0]):
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
        if (dates.notna() | texts.str.lower().isin(MISSING)).all():
            return column.map(dates.dt.tz_localize(None))
    return column if texts.index.equals(pd.Index(texts)) else column.map(texts[texts != ""])


def decimal_mark(rows: dict[int, list[str]], separator: str) -> str:
    """The mark that explains more cells. Only 1,234 and 1.234 can be read both ways."""
    usual, other = (",", ".") if separator == ";" else (".", ",")
    cells = [(line, cell) for line, row in rows.items() for cell in row if other in cell]
    if not (cells := [(line, cell) for line, cell in cells if is_number(cell)]):
        return usual
    every = [cell for row in rows.values() for cell in row]
    fits = {
        mark: sum(not np.isnan(_value(cell, mark)) for cell in every) for mark in (usual, other)
    }
    if fits[usual] == fits[other] and separator != ",":
        raise ValueError(
            f"line {cells[0][0]}: the {other!r} in {cells[0][1]!r} could mark "
            "thousands or decimals. "
            "Save the table as comma-separated text, without thousands separators"
        )
    return usual if fits[usual] >= fits[other] else other
