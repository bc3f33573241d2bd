"""A file -> UTF-8 text. A sheet becomes comma-separated lines, so that one reader serves."""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path

from bs4 import UnicodeDammit
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from ..display.numerals import listed

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
BREAK = "\u2028"  # stands in for a line break within a sheet's cell, so that a row is one line


def as_utf8(data: bytes, encoding: str | None) -> bytes:
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff").encode()
    if data.isascii() and b"\0" not in data:
        return data
    guess = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    if (text := guess.unicode_markup) is None or "\0" in text:
        raise ValueError("this is not a text table. Save it as CSV or xlsx, or give encoding=")
    # Western words have few accents in a row. Other alphabets, read as Western, have little else.
    if not str(guess.original_encoding).startswith("utf") and (
        odd := re.search(r"[^\0-\x7f]{3,}", text)
    ):
        line = 1 + text.count("\n", 0, odd.start())
        raise ValueError(
            f"line {line} is not UTF-8, and reads {odd[0]!r}: give encoding=, such as "
            "cp1251 or cp932"
        )
    return text.encode()


def sheet_lines(path: Path, wanted: str | None, notes: list[str]) -> bytes:
    try:
        book = CalamineWorkbook.from_path(path)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted is not None and wanted not in book.sheet_names:
            raise ValueError(
                f"there is no sheet {wanted!r}, only {listed(map(repr, book.sheet_names))}"
            )
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True))
            for name in (shown if wanted is None else [wanted])
        }
    except CalamineError as error:
        raise ValueError(f"the file is damaged, or is not a workbook ({error})") from None
    sizes = {
        name: sum(type(c) in (int, float) for r in rows for c in r) for name, rows in sheets.items()
    }
    name = max(sizes, key=lambda name: (sizes[name], len(sheets[name])))
    if len(rivals := [n for n in sizes if 2 * sizes[n] > sizes[name]]) > 1:
        raise ValueError(
            f"sheets {listed(map(repr, rivals))} each hold a table: choose one with sheet="
        )
    if others := [n for n in book.sheet_names if n != name]:
        notes.append(f"Read the sheet {name}, and not {listed(others)}: see sheet= (--sheet).")
    cells = ([_text(cell) for cell in row] for row in sheets[name])
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(cells)
    return text.getvalue().encode()


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return BREAK.join(cell.splitlines())
    return str(cell).removesuffix(".0")


def _rows(sheet: CalamineSheet) -> list[list]:
    """A merged cell fills its range, unless it is a title or a note with its row to itself."""
    rows = sheet.to_python(skip_empty_area=False)
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            if top < len(rows) and (left == right or sum(cell != "" for cell in rows[top]) > 1):
                for row in rows[top : bottom + 1]:
                    own = slice(left, right + 1)
                    row[own] = rows[top][left : left + 1] * len(row[own])
    return rows
