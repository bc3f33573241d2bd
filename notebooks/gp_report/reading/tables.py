"""Files as people save them -> DataFrames. Splits them into cells for `layout` and `columns`."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd
from bs4 import UnicodeDammit

from .columns import is_number, typed_columns
from .layout import SAMPLE_ROWS, Rows, find_table

MAX_FILE_BYTES = 200e6
SEPARATORS = "\t;|, "  # in order of preference, where two read a file equally well
TWO_NUMBERS = re.compile(r"[-+\d.,eE]+(\s+[-+\d.,eE]+)+")


def read_table(path: str | PathLike[str], columns: Collection[str] | None = None) -> pd.DataFrame:
    """Read CSV, TSV, space-aligned text, R's output or xlsx.

    Numeric columns come back as floats, ISO dates as datetimes and the rest as text. Given
    `columns`, only those are checked for mistyped cells. `.attrs["notes"]` lists what was skipped.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"{path}: no such file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path.name} is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB")
    notes: list[str] = []
    try:
        if path.suffix.lower() in {".xlsx", ".xlsm"}:
            rows, separator = _sheet_rows(path, notes), ""
        else:
            rows, separator = _text_rows(path)
        cells = find_table(rows, separator, notes)
        table = typed_columns(cells, separator, columns)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from None
    table.attrs["notes"] = notes
    return table


def _sheet_rows(path: Path, notes: list[str]) -> Rows:
    try:
        book = pd.read_excel(path, None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (BadZipFile, KeyError):
        raise ValueError("this is not an xlsx workbook") from None
    name = max(book, key=lambda name: book[name].size)
    if sum(sheet.size > 0 for sheet in book.values()) > 1:
        notes.append(f"Read the workbook's largest sheet, {name}.")
    return _numbered(iter(book[name].fillna("").to_numpy().tolist()))


def _text_rows(path: Path) -> tuple[Rows, str]:
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError("this is not a text table. Save it as CSV or xlsx")
    separator = max(SEPARATORS, key=lambda s: _readability(text[:100_000], s))
    return _numbered(_split(text, separator)), separator


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _numbered(rows: Iterator[list[str]]) -> Rows:
    return {number: tuple(row) for number, row in enumerate(rows, 1) if "".join(row).strip()}


def _readability(text: str, separator: str) -> tuple[bool, float]:
    """The right separator gives rows of one width, with numbers, and no cell left unsplit."""
    lines = list(_numbered(islice(_split(text, separator), SAMPLE_ROWS)).values())
    rows = [row for row in lines if any(map(is_number, row))]
    if not rows:
        return False, 0
    width, agreeing = Counter(map(len, rows)).most_common(1)[0]
    likelier = set(SEPARATORS[: SEPARATORS.index(separator)])
    cells = [cell.strip() for row in rows for cell in row]
    unsplit = sum(
        bool(likelier & set(cell) or TWO_NUMBERS.fullmatch(cell)) and not is_number(cell)
        for cell in cells
    )
    return width > 1, round(agreeing / len(lines) * (1 - unsplit / len(cells)), 1)
