"""Files as people save them -> DataFrames. Each line is a case, the header, or named in a note."""

import csv
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..display.numerals import spans
from .cells import split_cells
from .columns import is_missing, spelt_numbers, typed_column
from .sources import WORKBOOKS, file_text, sheet_text
from .summaries import odd_label, summary_rows

MAX_FILE_BYTES = 200e6


def read_table(
    path: str | PathLike[str],
    columns: Collection[str] | None = None,
    sheet: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read separated text or a workbook. `header` is a line's number, from 1, or 0 for none.

    Numeric columns come back as floats, ISO dates as datetimes and the rest as text. Given
    `columns`, only those are checked for mistyped cells. `.attrs["notes"]` lists what was skipped.
    """
    table = read_lines(path, sheet, header, encoding)
    check_cells(table, table.columns if columns is None else columns)
    return table.reset_index(drop=True)


def check_cells(table: pd.DataFrame, columns: Iterable[str]) -> None:
    faults = table.attrs.pop("faults")
    if fault := next((faults[name] for name in columns if name in faults), None):
        raise ValueError(fault)


def read_lines(
    path: str | PathLike[str], sheet: str | None, header: int | None, encoding: str | None
) -> pd.DataFrame:
    """The table, indexed by line. A column with a mistyped cell stays text, for `check_cells`."""
    path, faults = Path(path).expanduser(), {}
    notes: list[str] = []
    if not path.is_file():
        raise FileNotFoundError(f"{path}: no such file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB")
    try:
        is_book = path.suffix.lower() in WORKBOOKS
        text = sheet_text(path, sheet, notes) if is_book else file_text(path, encoding)
        cells, mark = split_cells(text, path, "," if is_book else None, header, notes)
        table = _cases(cells, mark, header is not None, notes)
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from None
    for name in table:
        try:
            table[name] = typed_column(table[name], mark)
        except ValueError as error:
            faults[name] = f"{path.name}: {error}"
    table.attrs = {"notes": notes, "faults": faults}
    return table


def _cases(cells: pd.DataFrame, mark: str, header_given: bool, notes: list[str]) -> pd.DataFrame:
    """Without the rows that are empty, words or summaries."""
    spelt = {name: spelt_numbers(cells[name], mark) for name in cells}
    numbers = pd.DataFrame({name: v for name, v in spelt.items() if v is not None}, cells.index)
    labels = cells.select_dtypes(exclude="number")
    for name in labels.columns.intersection(numbers.columns):
        labels[name] = labels[name].mask(numbers[name].notna())
    bare = np.logical_and.reduce(
        [column.isna() for _, column in (cells if numbers.empty else numbers).items()]
    )
    last, dropped, words = cells.index[-1 - np.argmin(bare[::-1])], [], []
    for line, row in cells[bare].iterrows():
        said = [str(cell).strip() for cell in row.dropna() if str(cell).strip()]
        in_numbers = [cell for cell in row[numbers.columns].dropna() if not is_missing(str(cell))]
        if all(map(is_missing, said)):
            dropped.append(line)
        elif (
            in_numbers
            or line > last
            or said[0].startswith("#")
            or (len(said) == 1 and odd_label(labels, cells.index.get_loc(line)))
        ):
            is_heading = (
                len(set(said)) == len(row)
                and said != list(cells)
                and cells.index[~bare][0] < line < last
            )
            if is_heading and not header_given:
                raise ValueError(f"line {line} starts a second table: choose one with header=")
            words += list(cells.index[cells.index >= line]) if is_heading else [line]
    if words:
        notes.append(f"Left out {spans(words)}: words such as units or notes, or another table.")
    if dropped or words:
        cells, numbers, labels = (t.drop(index=dropped + words) for t in (cells, numbers, labels))
    if cells.empty:
        raise ValueError("found no rows of numbers")
    if len(numbers.columns) and (rows := summary_rows(numbers.to_numpy(), labels)):
        notes.append(f"Left out {spans(cells.index[rows])}: totals or averages of other rows.")
        return cells.drop(index=cells.index[rows])
    return cells
