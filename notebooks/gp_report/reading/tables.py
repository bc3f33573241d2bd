"""Files as people save them -> DataFrames. Each line is a case, the header, or named in a note."""

import csv
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from .cells import split_cells
from .columns import Texts
from .frames import is_text, require
from .missing import Missing, blanked
from .other_rows import other_rows
from .sources import BREAK, WORKBOOKS, as_utf8, sheet_lines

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
        if lines := other_rows(table, texts, categories, header is not None, notes):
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
