"""Text -> the cells below its header, under their names and indexed by line."""

import io
import re
import warnings
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from ..display.numerals import spans
from .columns import decimal_mark, is_number
from .layout import find_header, find_separator, top_rows

PLAINLY_MISSING = ["NA", "N/A", "NaN", "nan", "NULL", "null", "#N/A"]  # "None" can be a level


def split_cells(
    text: str, path: Path, separator: str | None, header: int | None, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """Everything below the header, under its names; and the decimal mark."""
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    lines = text[:100_000].split("\n")[: 150 + (header or 0)]
    if not "".join(lines).strip(",;\t "):
        raise ValueError("the file is empty")
    separator = separator or find_separator(lines[max((header or 0) - 1, 0) :] or lines)
    rows = top_rows(lines, separator)
    header = find_header(rows, separator == " ") if header is None else header
    if header not in (0, *rows):
        raise ValueError(f"line {header} is empty, so it cannot be the header")
    if not (body := {line: row for line, row in rows.items() if line > header}):
        raise ValueError("found no rows of numbers")
    if above := [line for line in rows if line < header]:
        notes.append(f"Left out {spans(above)}: text above the header.")
    start, mark, width = min(body), decimal_mark(body, separator), max(map(len, body.values()))

    names = _headings(rows.get(header, []), body[start], separator, lines[start - 1])
    cells = _split(text, path, separator, lines[: start - 1], max(width, len(names)) + 1, mark)
    _refuse_ragged(
        cells, text, separator, len(names) or (len(body[start]) if separator == " " else width)
    )
    return _named(cells.replace("", np.nan) if separator == " " else cells, names, notes), mark


def _headings(
    header: list[str], first_case: list[str], separator: str, first_line: str
) -> list[str]:
    names = [" ".join(name.split()) for name in header]
    if names[:1] == ["#"] and len(names) > len(first_case):  # NumPy's mark for a comment
        return names[1:]
    may_name_rows = first_case[-1] and (separator != "," or first_line.startswith('"'))
    if len(names) == len(first_case) - 1 and may_name_rows:
        return ["", *names]  # R's write.table gives row names no heading
    return [name.removeprefix("# ") for name in names[:1]] + names[1:]


def _refuse_ragged(cells: pd.DataFrame, text: str, separator: str, width: int) -> None:
    """A row with a cell too many or too few has its values in the wrong columns."""
    filled = (
        (cells.iloc[:, width - 1 :] != "")
        if separator == " "
        else cells.iloc[:, width - 1 :].notna()
    )
    suspect = np.logical_or.reduce([filled[j] for j in filled.columns[1:]])
    last = filled[width - 1].to_numpy()
    if not last.all() and (last.mean() > 0.5 or separator == " "):  # else it is a column of remarks
        suspect |= ~last & (np.arange(len(last)) < len(last) - np.argmax(last[::-1]))
    lines = text.split("\n") if suspect.any() else []
    for line in cells.index[suspect]:
        row = top_rows(lines[line - 1 : line], separator).get(1, [])
        if len(row) != width and any(map(is_number, row)) and not row[0].startswith("#"):
            hint = ". If its commas mark decimals, separate with semicolons"
            raise ValueError(
                f"line {line} has {len(row)} cells, but the table has {width} columns"
                + hint * (separator == "," and len(row) > width and all(row))
            )


def _split(
    text: str, path: Path, separator: str, above: list[str], width: int, mark: str
) -> pd.DataFrame:
    """pandas splits the lines, and types the columns that hold only plain numbers."""
    # Given the file itself, it reads on every core.
    is_verbatim = (
        text.isascii() and len(text) == path.stat().st_size and len(above) <= 1 and len(text) > 1e6
    )
    data = io.BytesIO(b"" if is_verbatim else text.split("\n", len(above))[-1].encode())
    start = len(above) + 1
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                path if is_verbatim else data,
                skiprows=len(above) * is_verbatim,
                compression=None,
                sep=r"\s+" if separator == " " else separator,
                names=range(width),
                decimal=mark,
                na_values=PLAINLY_MISSING + [""] * (separator != " "),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=separator != "\t",
            )
    except pd.errors.ParserError as error:
        place = re.search(r"line (\d+)|row (\d+)", str(error))
        line = (1 if is_verbatim else start) + (int(place[2] or int(place[1]) - 1) if place else 0)
        fault = "opens a quote that never closes" if "EOF" in str(error) else "has too many cells"
        raise ValueError(f"line {line} {fault}") from None
    cells.index = pd.RangeIndex(start, start + len(cells), name="line")
    if '"' in text and len(above) + len(cells) <= text.rstrip().count(
        "\n"
    ):  # some cell spans lines
        texts = cells.select_dtypes(exclude="number").fillna("").astype(str)
        breaks = texts.map(lambda cell: cell.count("\n")).sum(axis=1)
        cells.index = texts.index = pd.Index(cells.index + breaks.cumsum() - breaks, name="line")
        for (line, _), cell in texts.stack().items():
            parts = re.split(f"[\n{separator}]", cell)
            if "\n" in cell and len(parts) >= width - 1 and any(map(is_number, parts)):
                raise ValueError(f"line {line} has a quote mark that swallows the lines below it")
    return cells


def _named(cells: pd.DataFrame, names: list[str], notes: list[str]) -> pd.DataFrame:
    """Without empty columns, row names, or a shorter table beyond an empty column."""
    names, blocks = names + [""] * cells.shape[1], []
    for is_gap, run in groupby(cells, lambda j: not names[j] and cells[j].isna().all()):
        blocks += [] if is_gap else [list(run)]
    used = blocks[0]
    if len(blocks) > 1:
        filled, used = cells.notna(), []
        main = filled[max(blocks, key=lambda block: filled[block].to_numpy().sum())].any(axis=1)
        for block in blocks:
            if ((rows := filled[block].any(axis=1)) == main).mean() > 0.9:
                used += block
            else:
                titles = ", ".join(names[j] or f"column {j + 1}" for j in block)
                lines = f" on {spans(cells.index[rows])}" if rows.any() else ""
                notes.append(f"Left out {titles}{lines}: a second table, beside the first.")
    if any(names) and not names[used[0]] and len(used) > 1 and cells[used[0]].dropna().is_unique:
        notes.append("Left out the first column: it has no heading, so it holds row names.")
        used = used[1:]
    cells = cells[used].set_axis([names[j] or f"V{k}" for k, j in enumerate(used, 1)], axis=1)
    if cells.columns.has_duplicates:
        raise ValueError(f"two columns are named {cells.columns[cells.columns.duplicated()][0]!r}")
    return cells
