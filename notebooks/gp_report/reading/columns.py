"""Cells of text -> columns of numbers, dates or text. A stray cell is an error, never a guess."""

import re
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", ".", "-", "--", "?"}
# Signs that do not change a number's meaning within one column.
TIDY = str.maketrans({"−": "-", **dict.fromkeys("$€£%\u00a0\u202f’'")})
ACCOUNTING = re.compile(r"^\((.+)\)$|^(.*\d)-$")  # (1.5) and 1.5- are negative
NUMBER = re.compile(r"[-+]?((\d{1,3}( \d{3})+|\d)[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
SPELLINGS = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][-+]?\d+)?"
    for mark, group in {".": ", ", ",": ". "}.items()
}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, whichever its decimal mark."""
    return bool(NUMBER.fullmatch(_tidy(cell)))


def _tidy(cell: str) -> str:
    return ACCOUNTING.sub(r"-\1\2", cell.translate(TIDY).strip())


def typed_columns(
    cells: pd.DataFrame, separator: str, strict: Collection[str] | None
) -> pd.DataFrame:
    """Type each column. Those not in `strict` stay text if they cannot be read as numbers."""
    mark = _decimal_mark(cells, separator)
    columns = {}
    for name, column in cells.items():
        try:
            columns[name] = typed_column(column, mark)
        except ValueError:
            if strict is None or name in strict:
                raise
            columns[name] = column
    return pd.DataFrame(columns).reset_index(drop=True)


def typed_column(column: pd.Series, mark: str = ".") -> pd.Series:
    """Floats if most cells are numbers, datetimes if all are ISO dates, otherwise text."""
    if mark == "." and "_" not in "".join(column.tolist()):  # Python would read 1_0 as 10
        with suppress(ValueError):  # the usual case, and far quicker than what follows
            if np.isfinite(numbers := column.astype(float)).all():
                return numbers
    column = column.astype(str).str.strip()
    present = column[~column.str.lower().isin(MISSING)]
    tidy = present.map(_tidy).astype(str)
    valid = tidy.str.fullmatch(SPELLINGS[mark])
    if 2 * (valid | tidy.str.fullmatch(NUMBER)).sum() >= len(present) and not _dotted_dates(tidy):
        percent = present.str.endswith("%")
        valid &= percent == (percent.mean() > 0.5)
        if not valid.all():
            row = valid.index[~valid][0]
            raise ValueError(f"row {row}, column {column.name!r}: {column[row]!r} is not a number")
        plain = tidy.str.replace(rf"[^-+\deE{mark}]", "", regex=True).str.replace(",", ".")
        return plain.astype(float).reindex(column.index)
    dates = pd.to_datetime(present, format="ISO8601", errors="coerce", utc=True)
    return (dates.dt.tz_localize(None) if dates.notna().all() else present).reindex(column.index)


def _dotted_dates(cells: pd.Series) -> bool:
    return len(cells) > 0 and cells.head(50).str.fullmatch(r"\d+\.\d\d?\.\d+").all()


def _decimal_mark(cells: pd.DataFrame, separator: str) -> str:
    """The mark that explains more cells. Only 1,234 and 1.234 can be read both ways."""
    sample = cells.iloc[:: 1 + len(cells) // 2000]
    if separator != ";" and "," not in "".join(sample.to_numpy().flat):
        return "."
    sample = sample.stack().map(_tidy).astype(str)
    point, comma = (sample.str.fullmatch(SPELLINGS[mark]) for mark in ".,")
    if point.sum() != comma.sum():
        return "." if point.sum() > comma.sum() else ","
    # Otherwise trust the mark that goes with the separator, unless the other one appears.
    usual, other = (",", ".") if separator == ";" else (".", ",")
    doubtful = sample[point & sample.str.contains(other, regex=False)]
    if len(doubtful) and separator != ",":
        (row, name), cell = next(doubtful.items())
        raise ValueError(
            f"row {row}, column {name!r}: the {other!r} in {cell!r} could mark thousands or "
            "decimals. Save the table as comma-separated text, without thousands separators"
        )
    return usual if sample[point].str.contains(",").any() else "."
