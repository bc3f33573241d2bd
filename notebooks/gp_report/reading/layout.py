"""Rows of cells -> the table among them: its header and body, without titles or footers."""

import re
from collections import Counter
from itertools import islice

import pandas as pd

from ..numerals import counted
from .columns import is_missing, is_number

SAMPLE_ROWS = 200  # enough to see a table's layout
SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}

Row = tuple[str, ...]  # tuples, because millions of lists keep the garbage collector busy
Rows = dict[int, Row]  # cells, by the row number that an editor would show


def find_table(rows: Rows, separator: str, notes: list[str]) -> pd.DataFrame:
    """The body as text, with the header's names for columns and row numbers for an index."""
    if not rows:
        raise ValueError("the file is empty")
    sample = [row for row in islice(rows.values(), SAMPLE_ROWS) if any(map(is_number, row))]
    if not sample:
        raise ValueError("found no rows of numbers")
    width = Counter(map(len, sample)).most_common(1)[0][0]
    sample = [row for row in sample if len(row) == width]
    numeric = [j for j in range(width) if _mostly_numbers([row[j] for row in sample])]
    header, start = _find_header(rows, width, numeric)
    if above := sum(n < start and n != header for n in islice(rows, SAMPLE_ROWS)):
        notes.append(f"Skipped {counted(above, 'line')} of text above the data.")

    names = [" ".join(name.split()) for name in rows[header]] if header else []
    if names and names[0].startswith("# "):  # NumPy's savetxt marks its header as a comment
        names[0] = names[0][2:]
    if separator == " " and len(names) > width:
        names = names[1:] if names[0] == "#" else names
        if len(names) > width:
            raise ValueError(f"row {header} has {len(names)} headings for {width} columns")
    if names and separator != " " and (len(names) > width or not any(r[-1] for r in sample)):
        width = max(width, len(names))  # not every program writes a row's trailing empty cells
        names += [""] * (width - len(names))
    names = [""] * (width - len(names)) + names  # R's write.table gives row names no heading
    body = {n: row for n, row in rows.items() if n >= start and not _is_comment(row)}
    while len(body) > 1 and _is_footer(last := next(reversed(body)), body, width):
        notes.append(f"Skipped row {last}, a note or summary below the table.")
        del body[last]
    for number, row in body.items():
        if len(row) != width and (separator == " " or "".join(row[width:]).strip()):
            raise ValueError(
                f"row {number} has {len(row)} cells, but the table has {width} columns"
            )

    cells = pd.DataFrame(list(body.values()), index=list(body), dtype=object)
    cells = cells.reindex(columns=range(width), fill_value="").fillna("")
    cells = cells[[j for j in cells if names[j] or any(map(str.strip, cells[j]))]]
    if header and not names[first := cells.columns[0]] and cells[first].is_unique:
        notes.append("Left out the first column: it has no heading, so it holds row names.")
        cells = cells.drop(columns=first)
    cells.columns = [names[j] or f"V{place}" for place, j in enumerate(cells, 1)]
    if cells.columns.has_duplicates:
        raise ValueError(f"two columns are named {cells.columns[cells.columns.duplicated()][0]!r}")
    return cells


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > sum(not is_missing(cell) for cell in cells)


def _find_header(rows: Rows, width: int, numeric: list[int]) -> tuple[int, int]:
    """The row numbers of the header (0 if there is none) and of the first row of data."""
    header = start = 0
    for number, row in islice(rows.items(), SAMPLE_ROWS):
        cells = [row[j].strip() for j in numeric if j < len(row) and not is_missing(row[j])]
        numbers, filled = sum(map(is_number, cells)), sum(bool(cell.strip()) for cell in row)
        mistyped = numbers and all(re.match(r"[-+.]?\d", cell) for cell in cells)
        if not header and _is_numbering(cells, rows, number):
            header = number
        elif (mistyped or 2 * numbers > len(cells)) and 2 * len(cells) > len(numeric):
            return header, start or number
        elif header and (numbers or not cells):  # data, though partly missing or mistyped
            start = start or (number if len(row) >= width else 0)
        elif header and _is_units(row):
            continue
        elif len(row) >= width - 1 and filled >= max(len(numeric) - 1, min(2, width)):
            header, start = number, 0
    return header, start or next((number for number in rows if number > header), header)


def _is_numbering(cells: list[str], rows: Rows, number: int) -> bool:
    """pandas heads unnamed columns 0, 1, 2. In a table of whole numbers that could be data."""
    if len(cells) < 2 or cells != list(map(str, range(len(cells)))):
        return False
    return sum("." in cell for cell in rows.get(number + 1, [])) >= 2


def _is_units(row: Row) -> bool:
    """Whether a row below the header gives units: unlike names, they repeat or sit in brackets."""
    filled = [cell.strip() for cell in row if cell.strip()]
    return len(set(filled)) < len(filled) or all(cell[0] in "([-" for cell in filled)


def _is_comment(row: Row) -> bool:
    return row[0].startswith("#") and not any(map(is_number, row))


def _is_footer(number: int, body: Rows, width: int) -> bool:
    filled = [cell for cell in body[number] if cell.strip()]
    if filled[0].lower().strip(": ") in SUMMARIES:  # unless "average" is a category
        return sum(filled[0] in row for row in body.values()) == 1
    return width > 1 and not any(is_number(cell) or is_missing(cell) for cell in filled)
