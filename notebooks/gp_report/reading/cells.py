"""Text -> the cells below its header, under their names and indexed by line."""

import io
import re
import warnings

import numpy as np
import pandas as pd

from ..numerals import spans
from .columns import decimal_mark, is_number
from .layout import find_header, find_separator, top_rows

PLAINLY_MISSING = ["NA", "N/A", "NaN", "nan", "NULL", "null", "#N/A"]  # "None" can be a level


def split_cells(
    text: str, separator: str | None, header: int | None, notes: list[str]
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

    names = [" ".join(name.split()) for name in rows.get(header, [])]
    if names and names[0].startswith("#") and names[0][1:2] in " ":  # NumPy's mark for a comment
        names = (
            [names[0][2:], *names[1:]]
            if separator != " "
            else names[len(names) > len(body[start]) :]
        )
    if (
        len(names) == len(body[start]) - 1
        and body[start][-1]
        and (separator != "," or lines[start - 1][0] == '"')
    ):
        names.insert(0, "")  # R's write.table gives row names no heading
    cells = _split(text, separator, lines[: start - 1], max(width, len(names)) + 1, mark)
    ragged = cells.iloc[:, len(names) or cells.shape[1] :].notna().any(axis=1)
    if separator == " ":  # here an empty cell cannot be seen, so every row must be whole
        counts, whole = (cells != "").sum(axis=1), len(names) or len(body[start])
        ragged = (counts != whole) & cells[[0, 1]].astype(str).map(is_number).any(axis=1)
        cells = cells.replace("", np.nan).iloc[:, :whole]
    if ragged.any():
        line = ragged.idxmax()
        count = len(top_rows(text.split("\n")[line - 1 : line], separator)[1])
        hint = ". If its commas mark decimals, separate with semicolons" * (separator == ",")
        raise ValueError(
            f"line {line} has {count} cells, but the table has {len(names) or whole} columns{hint}"
        )
    return _named(cells, names, notes), mark


def _split(text: str, separator: str, above: list[str], width: int, mark: str) -> pd.DataFrame:
    """pandas splits the lines, and types the columns that hold only plain numbers."""
    (data := io.BytesIO(text.encode())).seek(sum(len(line.encode()) + 1 for line in above))
    start = len(above) + 1
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                data,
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
        line = start + (int(place[2] or int(place[1]) - 1) if place else 0)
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
    names, filled = names + [""] * cells.shape[1], cells.notna()
    gaps = [not names[j] and not filled[j].any() for j in cells]
    blocks = [
        block
        for _, block in filled.columns.to_series()[np.logical_not(gaps)].groupby(
            np.cumsum(gaps)[np.logical_not(gaps)]
        )
    ]
    main = (
        max(blocks, key=lambda block: filled[block].to_numpy().sum())
        if len(blocks) > 1
        else blocks[0]
    )
    used = []
    for block in blocks:
        if block is main or (filled[block].any(axis=1) == filled[main].any(axis=1)).mean() > 0.9:
            used += list(block)
        else:
            lines, titles = (
                cells.index[filled[block].any(axis=1)],
                ", ".join(names[j] or f"column {j + 1}" for j in block),
            )
            notes.append(f"Left out {titles} on {spans(lines)}: a second table, beside the first.")
    if any(names) and not names[used[0]] and len(used) > 1 and cells[used[0]].dropna().is_unique:
        notes.append("Left out the first column: it has no heading, so it holds row names.")
        used = used[1:]
    cells = cells[used].set_axis([names[j] or f"V{k}" for k, j in enumerate(used, 1)], axis=1)
    if cells.columns.has_duplicates:
        raise ValueError(f"two columns are named {cells.columns[cells.columns.duplicated()][0]!r}")
    return cells
