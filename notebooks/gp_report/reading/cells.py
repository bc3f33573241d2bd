"""Text -> the cells below its header, under their names and indexed by line."""

from collections.abc import Collection
from itertools import groupby
from pathlib import Path

import pandas as pd

from ..display.numerals import spans
from .columns import decimal_mark
from .layout import TOP_BYTES, TOP_LINES, Top, find_separator, top_rows
from .lines import line_numbers, ragged_notes
from .parsing import Parser

SAME_ROWS = 0.9  # of the rows: columns beyond an empty one must share so many to be one table


def split_cells(
    data: bytes,
    path: Path | None,
    separator: str | None,
    header: int | None,
    as_text: Collection[str],
    notes: list[str],
) -> tuple[pd.DataFrame, str]:
    """The cells and the decimal mark. `path` is a file that holds just `data`, if there is one."""
    count = TOP_LINES + (header or 0)
    lines = [line.decode(errors="ignore") for line in data[:TOP_BYTES].splitlines()[:count]]
    if not "".join(lines).strip(",;\t "):
        raise ValueError("the file is empty")
    separator = separator or find_separator(lines[max((header or 0) - 1, 0) :] or lines)
    top = Top(rows := top_rows(lines, separator))
    header = top.header(separator == " ") if header is None else header
    if header not in (0, *rows):
        raise ValueError(f"line {header} is empty, so it cannot be the header")
    body = {line: row for line, row in rows.items() if line > header}
    if above := [line for line in rows if line < header]:
        notes.append(f"Left out {spans(above)}: text above the header. See header= (--header).")
    if header and body and top.is_units(body[min(body)]):
        notes.append(f"Left out line {min(body)}: the units.")
        del body[min(body)]
    if not body:
        raise ValueError("found no rows of numbers")

    start, mark = min(body), decimal_mark(body, separator)
    names = _headings(rows.get(header, []), body[start], separator, lines[start - 1])
    width = max(len(names), *map(len, body.values()))
    skipped = lines[: start - 1]
    path = None if any(line.count('"') % 2 for line in skipped) else path
    declared = {j for j, name in enumerate(names) if name in as_text}
    cells = Parser(data, path, separator, mark).cells(body, width + 1, declared)
    cells.index = line_numbers(cells, start, data, separator)
    width = len(names) or (len(body[start]) if separator == " " else width)
    if words := ragged_notes(cells, data, separator, width, "".join(skipped).count(separator)):
        notes.append(f"Left out {spans(words)}: words, and not a row of the table.")
        cells = cells.drop(index=words)
    return _named(cells, names, notes), mark


def _headings(header: list[str], first_case: list[str], separator: str, line: str) -> list[str]:
    names = [" ".join(name.split()) for name in header]
    may_name_rows = first_case[-1] and (separator != "," or line.startswith('"'))
    if len(names) == len(first_case) - 1 and may_name_rows:
        return ["", *names]  # R's write.table gives row names no heading
    return [name.removeprefix("# ") for name in names[:1]] + names[1:]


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
            if ((rows := filled[block].any(axis=1)) == main).mean() > SAME_ROWS:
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
