"""Text -> the cells below its header, under their names and indexed by line.

pandas splits the lines and reads the columns of plain numbers. All others come back as text.
"""

import io
import re
import warnings
from collections.abc import Collection
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from ..display.numerals import spans
from .columns import CODE, PLAINLY_MISSING, TRUTHS, decimal_mark, is_number
from .layout import Top, find_separator, top_rows

TOP_LINES, TOP_BYTES = 150, 1_000_000  # that show the layout
CHUNK = 1 << 17  # bytes at a time, so that they stay in the processor's cache
LINE_END = re.compile(rb"\r\n?|\n")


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
        notes.append(f"Left out {spans(above)}: text above the header.")
    if header and body and top.is_units(body[min(body)]):
        notes.append(f"Left out line {min(body)}: the units.")
        del body[min(body)]
    if not body:
        raise ValueError("found no rows of numbers")

    start, mark = min(body), decimal_mark(body, separator)
    names = _headings(rows.get(header, []), body[start], separator, lines[start - 1])
    width = max(len(names), *map(len, body.values()))
    texts = {j for j, name in enumerate(names) if name in as_text}
    texts |= {j for row in body.values() for j, cell in enumerate(row) if not _is_plain(cell)}
    if path is None or any(line.count('"') % 2 for line in lines[: start - 1]):
        source: Path | bytes = data
    else:
        source = path  # given the file itself, pandas reads on every core
    # pandas is quicker when it finds out for itself that a column is text.
    worded = {j for row in body.values() for j, cell in enumerate(row) if _is_worded(cell)}
    read = partial(_read, source, start, separator, mark, width + 1)
    cells = read(texts, texts - worded)
    if doubtful := _doubtful(cells, texts, data, separator):
        cells = read(texts | doubtful, texts | doubtful)
    cells.index = _lines(cells, start, data, separator)
    width = len(names) or (len(body[start]) if separator == " " else width)
    marks = len(cells) * (width - 1) + sum(line.count(separator) for line in lines[: start - 1])
    if words := _ragged(cells, data, separator, width, marks):
        notes.append(f"Left out {spans(words)}: words, and not a row of the table.")
    return _named(cells.drop(index=words) if words else cells, names, notes), mark


def _is_plain(cell: str) -> bool:
    return cell in PLAINLY_MISSING or (is_number(cell) and not re.fullmatch(CODE, cell))


def _is_worded(cell: str) -> bool:
    return not (cell in PLAINLY_MISSING or is_number(cell) or cell.lower() in TRUTHS)


def _headings(header: list[str], first_case: list[str], separator: str, line: str) -> list[str]:
    names = [" ".join(name.split()) for name in header]
    may_name_rows = first_case[-1] and (separator != "," or line.startswith('"'))
    if len(names) == len(first_case) - 1 and may_name_rows:
        return ["", *names]  # R's write.table gives row names no heading
    return [name.removeprefix("# ") for name in names[:1]] + names[1:]


def _read(
    source: Path | bytes,
    start: int,
    separator: str,
    mark: str,
    width: int,
    texts: set[int],
    forced: set[int],
) -> pd.DataFrame:
    skipped = start - 1
    if isinstance(source, bytes) and skipped:
        source, skipped = LINE_END.split(source, skipped)[-1], 0
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(source) if isinstance(source, bytes) else source,
                skiprows=skipped,
                compression=None,
                sep=r"\s+" if separator == " " else separator,
                names=range(width),
                index_col=False,
                dtype=dict.fromkeys(forced, str),
                decimal=mark,
                na_values={j: [""] if j in texts else PLAINLY_MISSING for j in range(width)},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=separator != "\t",
            )
    except pd.errors.ParserError as error:
        place = re.search(r"line (\d+)|row (\d+)", str(error))
        line = start - skipped + (int(place[2] or int(place[1]) - 1) if place else 0)
        fault = "opens a quote that never closes" if "EOF" in str(error) else "has too many cells"
        raise ValueError(f"line {line} {fault}") from None


def _doubtful(cells: pd.DataFrame, texts: set[int], data: bytes, separator: str) -> set[int]:
    """Columns that turn from numbers to text or back further down, or may hold a code there."""
    if mixed := {j for j in texts if cells[j].dtype != "str"}:
        return mixed | _doubtful(cells.drop(columns=mixed), texts - mixed, data, separator)
    others = [j for j in cells if j not in texts]
    doubtful = {j for j in others if cells[j].dtype.kind not in "if"}
    whole = {j for j in {*others} - doubtful if not (cells[j].iloc[:TOP_LINES] % 1).any()}
    whole -= {j for j in whole if cells[j].dtype.kind == "f" and cells[j].isna().all()}
    doubtful |= {j for j in whole if cells[j].max() >= 1e15}
    if whole and (zeros := _leading_zeros(data, separator)):
        known = ("\n" + "\n".join(cells[j].dropna().tolist()) for j in texts)
        if zeros > sum(_leading_zeros(text.encode(), separator) for text in known):
            return doubtful | whole
    return doubtful


def _leading_zeros(data: bytes, separator: str) -> int:
    """How often a 0 starts a cell or a word, with a digit next. A regular expression is slow."""
    characters, count = np.frombuffer(data, np.uint8), 0
    for i in range(0, len(data), CHUNK):
        some = characters[i : i + CHUNK + 2]
        starts = (some[:-2] <= ord('"')) | (some[:-2] == ord(separator))
        count += int(
            np.count_nonzero(starts & (some[1:-1] == ord("0")) & (some[2:] - ord("0") < 10))
        )
    return count


def _lines(cells: pd.DataFrame, start: int, data: bytes, separator: str) -> pd.Index:
    """Each row's first line, where a quoted cell can span several."""
    lines = pd.RangeIndex(start, start + len(cells), name="line")
    if b'"' not in data or data.count(b"\n") < lines[-1] + data.endswith(b"\n"):
        return lines
    texts = cells.select_dtypes(exclude="number").fillna("")
    breaks = texts.map(lambda cell: cell.count("\n")).sum(axis=1).to_numpy(int)
    texts.index = pd.Index(lines + breaks.cumsum() - breaks, name="line")
    for (line, _), cell in texts[breaks > 0].stack().items():
        parts = re.split(f"[\n{separator}]", cell)
        if (
            "\n" in cell
            and len(parts) > cell.count("\n") * (cells.shape[1] - 2)
            and any(map(is_number, parts))
        ):
            raise ValueError(f"line {line} has a quote mark that swallows the lines below it")
    return texts.index


def _ragged(cells: pd.DataFrame, data: bytes, separator: str, width: int, marks: int) -> list[int]:
    """Lines of words with the wrong number of cells. Numbers would be in the wrong columns.

    `marks` is how many separators the text has if no row is short.
    """
    is_long = np.logical_or.reduce([cells[j].notna() for j in cells.columns[width:]])
    is_full = cells[width - 1].notna().to_numpy()
    if not is_long.any() and (
        is_full.all() or np.count_nonzero(np.frombuffer(data, np.uint8) == ord(separator)) == marks
    ):
        return []
    # Rows may stop short of a column of remarks, and summaries at the foot may be short.
    may_be_short = is_full.mean() <= 0.5 and separator != " "
    last, words = cells.index[-1 - is_full[::-1].argmax()], []
    lines, mark = data.splitlines(), separator.encode()
    for line in cells.index[is_long | ~is_full].tolist():
        text = lines[line - 1] if line <= len(lines) else b""
        if (text.count(mark) == width - 1 and separator != " ") or text.count(b'"') % 2:
            continue
        row = top_rows([text.decode()], separator).get(1, [])
        if len(row) in (0, width):
            continue
        is_numeric = any(map(is_number, row)) and not row[0].startswith("#")
        if len(row) < width and len(row) > 1 - is_numeric and (may_be_short or line > last):
            words += [line] * row[0].startswith("#")
        elif is_numeric and any(row[width:] or row):
            hint = ". If its commas mark decimals, separate with semicolons"
            raise ValueError(
                f"line {line} has {len(row)} cells, but the table has {width} columns"
                + hint * (separator == "," and len(row) > width and all(row))
            )
        elif not is_numeric:
            words.append(line)
    return words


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
