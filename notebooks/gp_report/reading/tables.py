"""Files as people save them -> DataFrames. Each line is a case, the header, or named in a note."""

import csv
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..display.numerals import spans
from .cells import split_cells
from .columns import Texts, is_word
from .frames import is_text, require
from .missing import Missing, blanked
from .sources import BREAK, WORKBOOKS, as_utf8, sheet_lines
from .summaries import summary_rows

MAX_FILE_BYTES = 200e6


def read_table(
    path: str | PathLike[str],
    columns: Collection[str] | None = None,
    sheet: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    *,
    categories: Collection[str] = (),
    missing: Missing | None = None,
) -> pd.DataFrame:
    """Read separated text or a workbook. `header` is a line's number, from 1, or 0 for none.

    Columns come back as floats, dates, durations, booleans or text, and those in `categories` as
    categories. Cells that hold one of `missing` are blanked. Given `columns`, only those are
    checked for mistyped cells. `.attrs["notes"]` lists what was skipped.
    """
    table = read_lines(path, sheet, header, encoding, categories, missing)
    require(categories, table.columns)
    check_cells(table, table.columns if columns is None else columns)
    return table.reset_index(drop=True)


def check_cells(table: pd.DataFrame, columns: Iterable[str]) -> None:
    faults = table.attrs.pop("faults")
    if fault := next((faults[name] for name in columns if name in faults), None):
        raise ValueError(fault)


def read_lines(
    path: str | PathLike[str],
    sheet: str | None,
    header: int | None,
    encoding: str | None,
    categories: Collection[str],
    missing: Missing | None,
) -> pd.DataFrame:
    """The table, indexed by line. A column with a mistyped cell stays text, for `check_cells`."""
    path, faults = Path(path).expanduser(), {}
    notes: list[str] = []
    if not path.is_file():
        raise FileNotFoundError(f"{path}: no such file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB")
    try:
        if is_book := path.suffix.lower() in WORKBOOKS:
            data, same = sheet_lines(path, sheet, notes), None
        else:
            data = as_utf8(raw := path.read_bytes(), encoding)
            same = path if data is raw or raw.endswith(data) else None
        table, mark = split_cells(data, same, "," if is_book else None, header, categories, notes)
        for name in table if missing else ():
            table[name] = blanked(table[name], missing, notes)
        texts = {name: Texts(column, mark) for name, column in table.items() if is_text(column)}
        if lines := _not_cases(table, texts, categories, header is not None, notes):
            table = table.drop(index=lines)
            texts = {name: Texts(table[name], mark) for name in texts}
        if table.empty:
            raise ValueError("found no rows of numbers")
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from None
    for name in table:
        try:
            if name in categories:
                table[name] = texts[name].as_categories()
            else:
                table[name] = texts[name].typed() if name in texts else table[name].astype(float)
        except ValueError as error:
            faults[name] = f"{path.name}: {error}"
        if is_book and table[name].dtype == "str":
            table[name] = table[name].str.replace(BREAK, "\n")
    table.attrs = {"notes": notes, "faults": faults}
    return table


def _not_cases(
    cells: pd.DataFrame,
    texts: dict[str, Texts],
    categories: Collection[str],
    header_given: bool,
    notes: list[str],
) -> list[int]:
    """The lines that are empty, words or summaries."""
    spelt = {
        name: text.spread(text.numbers)
        for name, text in texts.items()
        if text.numbers is not None and name not in categories
    }
    labels = [name for name in texts if name not in spelt]
    numbers = cells.drop(columns=labels).assign(**spelt)
    is_bare = np.ones(len(cells), bool)
    for _, column in numbers.items():
        if is_bare.any():
            is_bare &= np.isnan(column.to_numpy())
    bare = cells.iloc[np.flatnonzero(is_bare)]
    empty = bare.index[(bare.isna() | bare.isin(["-", "--"])).all(axis=1)].tolist()
    last = cells.index[-1 - is_bare[::-1].argmin()]
    if words := _words(bare[~bare.index.isin(empty)], cells, numbers.columns, last, header_given):
        notes.append(f"Left out {spans(words)}: words such as notes, or another table.")
    if empty or words:
        cells, numbers = cells.drop(index=empty + words), numbers.drop(index=empty + words)
    if numbers.empty:
        return empty + words
    # A word among numbers is a label too.
    marked = {n: cells[n].where(numbers[n].isna() & cells[n].notna(), "") for n in spelt}
    rows = summary_rows(numbers, cells[labels].assign(**marked), not labels)
    if rows:
        notes.append(f"Left out {spans(cells.index[rows])}: totals or averages of other rows.")
    return empty + words + cells.index[rows].tolist()


def _words(
    bare: pd.DataFrame, cells: pd.DataFrame, numeric: pd.Index, last: int, header_given: bool
) -> list[int]:
    """Among rows with no number: a repeated header, notes, and a second table.

    A note shares no text with any other row. `last` is the last line that has a number.
    """
    if bare.empty:
        return []
    is_header = (bare == bare.columns).all(axis=1)
    lines, bare = bare.index[is_header].tolist(), bare[~is_header]
    if bare.empty or not len(numeric):
        return lines
    is_own = {name: ~cells[name].duplicated(keep=False) for name in cells if is_text(cells[name])}
    filled = bare.notna().sum(axis=1)
    alone = bare[pd.DataFrame(is_own, cells.index).loc[bare.index].sum(axis=1) == filled]
    longest = cells.iloc[:, 0].drop(index=bare.index).astype(str).str.len().max()
    for line, row in alone.iterrows():
        words = sum(map(is_word, row[numeric].dropna()))
        is_long = isinstance(row.iloc[0], str) and len(row.iloc[0]) > longest and " " in row.iloc[0]
        if line < last and words == len(numeric) > 1 and row.nunique() == len(row):
            if not header_given:
                raise ValueError(f"line {line} starts a second table: choose one with header=")
            return sorted({*lines, *cells.index[cells.index >= line]})
        is_apart = filled[line] == 1 or line > last
        if is_apart and filled[line] < len(row) and (words or is_long):
            lines.append(line)
    return lines
