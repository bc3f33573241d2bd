"""The top of a file -> its separator, its header, and the line on which its cases start."""

import csv
import re
from collections import Counter
from itertools import islice

from .columns import is_missing, is_number

SEPARATORS = "\t;|, "  # in order of preference, where two read a file equally well
UNIT = re.compile(
    r"[(\[].*|.*[/%°$€£].*|-+|[kmcdµμnMG]?(m|g|s|l|L|N|J|W|V|A|Pa|Hz|mol|bar)[23²³]?|[CFKh]|"
    r"(rpm|ppm|min|sec|hour|day|year|yr|deg|percent|pct|count|unit|text|number|lb|ft|in|mph)s?"
)

type Rows = dict[int, list[str]]  # cells, by the line on which the row starts


def top_rows(lines: list[str], separator: str) -> Rows:
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    reader, rows, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), {}, 1
    for row in reader:
        if "".join(row).strip():
            rows[line] = [cell.strip() for cell in row]
        line = reader.line_num + 1
    return rows


def find_separator(lines: list[str]) -> str:
    """The right one gives rows of one width, and leaves no likelier one between numbers."""

    def merit(separator: str) -> tuple[bool, float]:
        rows = list(top_rows(lines[:60], separator).values())
        width, agreeing = Counter(map(len, _numeric(rows))).most_common(1)[0]
        likelier = re.escape(SEPARATORS[: SEPARATORS.index(separator)])
        joined = re.compile(rf"\d[{likelier} ]+[-+]?\d" if likelier else r"\d +-?\d|\t")
        cells = [cell for row in _numeric(rows) for cell in row]
        unsplit = sum(bool(joined.search(cell)) and not is_number(cell) for cell in cells)
        numbers = any(map(is_number, cells))
        return width > 1, numbers + round(agreeing / len(rows) * (1 - unsplit / len(cells)), 1)

    return max(SEPARATORS, key=merit)


def _numeric(rows: list[list[str]]) -> list[list[str]]:
    return [row for row in rows if any(map(is_number, row))] or rows


def find_header(rows: Rows, spaced: bool) -> int:
    """The header's line, or 0 if there is none."""
    body = _numeric(list(rows.values()))
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = list(zip(*(row for row in body if len(row) == width), strict=True))
    used = [j for j, cells in enumerate(columns) if 2 * sum(map(bool, cells)) > len(cells)]
    numeric = [
        j
        for j in used
        if 2 * sum(map(is_number, columns[j])) > sum(not is_missing(c) for c in columns[j])
    ]
    header = 0
    for line, row in islice(rows.items(), 100):
        cells, filled = (
            [row[j] for j in numeric if j < len(row) and row[j]],
            list(filter(None, row)),
        )
        numbers = [cell for cell in cells if re.match(r"[-+−(.$€£]*\d", cell) or is_missing(cell)]
        if numeric and 2 * len(numbers) > len(numeric) and any(map(is_number, cells)):
            if header or len(numbers) == len(cells):
                return header or _numbers_as_header(line, row, numeric, columns)
        elif 2 * len(filled) <= len(used) or len(filled) < min(2, len(used)) or header and numbers:
            continue
        is_case = any(cell in columns[j] for j, cell in enumerate(row[:width]) if cell)
        is_units = len(set(filled)) < len(filled) or 2 * sum(
            bool(UNIT.fullmatch(c)) for c in filled
        ) >= len(filled)
        if not numeric and len(row) == width:
            return line
        if header and (is_case or is_units):
            continue
        if header == line - 1 > 0 and not spaced and sum(map(bool, rows[header])) >= len(filled):
            raise ValueError(
                f"line {header} or line {line} could be the header: choose with header="
            )
        header = line
    return header


def _numbers_as_header(
    line: int, row: list[str], numeric: list[int], columns: list[tuple[str, ...]]
) -> int:
    """A first row of whole numbers that count up, above fractions, names its columns."""
    cells = [row[j] for j in numeric if j < len(row) and row[j]]
    if len(cells) < 2 or not all(map(str.isdigit, cells)):
        return 0
    whole = [j for j in numeric if not any(re.search(r"[.,]", cell) for cell in columns[j])]
    if cells == list(map(str, range(len(cells)))) and len(numeric) - len(whole) > 1:
        return line  # as pandas writes
    if (
        list(map(int, cells)) == list(range(int(cells[0]), int(cells[-1]) + 1))
        and int(cells[0]) > 1000
    ):
        raise ValueError(
            f"line {line} could be a case or a header of years: give header={line}, or "
            "header=0 for none"
        )
    return 0
