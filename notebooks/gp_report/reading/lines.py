"""The line of the file that each row came from, and lines that have too many or too few cells."""

import re

import numpy as np
import pandas as pd

from .columns import is_number
from .layout import top_rows


def line_numbers(cells: pd.DataFrame, start: int, data: bytes, separator: str) -> pd.Index:
    """Each row's first line, where a quoted cell can span several."""
    lines = pd.RangeIndex(start, start + len(cells), name="line")
    if b'"' not in data or data.count(b"\n") < lines[-1] + data.endswith(b"\n"):
        return lines
    texts = cells.select_dtypes(exclude="number").fillna("")
    breaks = texts.map(lambda cell: cell.count("\n")).sum(axis=1).to_numpy(int)
    texts.index = pd.Index(lines + breaks.cumsum() - breaks, name="line")
    for (line, _), cell in texts[breaks > 0].stack().items():
        parts = re.split(f"[\n{separator}]", cell)
        holds_rows = len(parts) > cell.count("\n") * (cells.shape[1] - 2) > 0
        if holds_rows and any(map(is_number, parts)):
            raise ValueError(f"line {line} has a quote mark that swallows the lines below it")
    return texts.index


def ragged_notes(
    cells: pd.DataFrame, data: bytes, separator: str, width: int, marks_above: int
) -> list[int]:
    """Notes among the lines with the wrong number of cells. A case among them is refused, since
    its values may be in the wrong columns. `marks_above` counts the separators above the cells.
    """
    is_long = np.logical_or.reduce([cells[j].notna() for j in cells.columns[width:]])
    is_full = cells[width - 1].notna().to_numpy()
    if not is_long.any() and (
        is_full.all()
        or np.count_nonzero(np.frombuffer(data, np.uint8) == ord(separator))
        == marks_above + len(cells) * (width - 1)
    ):
        return []
    # Rows may stop short of a column of remarks, and summaries at the foot may be short.
    has_remarks = is_full.mean() <= 1 / 2 and separator != " "
    last, lines, notes = cells.index[-1 - is_full[::-1].argmax()], data.splitlines(), []
    for line in cells.index[is_long | ~is_full].tolist():
        text = b"".join(lines[line - 1 : line]).decode()
        if (text.count(separator) == width - 1 and separator != " ") or text.count('"') % 2:
            continue
        row = top_rows([text], separator).get(1, [])
        if len(row) in (0, width):
            continue
        if 1 < len(row) < width and has_remarks and not text.startswith("#"):
            continue
        recurs = (cell and (cells[j] == cell).sum() > 1 for j, cell in enumerate(row[:width]))
        is_case = any(map(is_number, row)) or (len(row) > 1 and any(recurs))
        if text.startswith("#") or not is_case:
            notes.append(line)
        elif len(row) > width or not (has_remarks or line > last):
            hint = ". If its commas mark decimals, separate with semicolons"
            raise ValueError(
                f"line {line} has {len(row)} cells, but the table has {width} columns"
                + hint * (separator == "," and len(row) > width and all(row))
            )
    return notes
