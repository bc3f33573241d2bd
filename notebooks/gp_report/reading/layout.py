"""The top of a file -> its separator, its header, and the line on which its cases start."""

import csv
import re
from collections import Counter
from itertools import pairwise

from .columns import is_missing, is_number, is_word

SEPARATORS = "\t;|, "  # in order of preference, where two read a file equally well
SPACES = 0.85  # text has them too, so they must suit clearly more rows than a mark does
TOP_LINES, TOP_BYTES = 150, 1_000_000  # that show the layout
YEARS = range(1800, 2200)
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
        if separator == " " and row[:1] == ["#"]:
            row = [" ".join(row[:2]), *row[2:]]
        if "".join(row).strip():
            rows[line] = [cell.strip() for cell in row]
        line = reader.line_num + 1
    return rows


def find_separator(lines: list[str]) -> str:
    """The one that gives most rows one width. Commas that all lie within numbers are none."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    splits = {one: list(top_rows(lines, one).values()) for one in SEPARATORS}

    def agreeing(separator: str) -> float:
        widths = Counter(map(len, splits[separator]))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        return (width > 1) * count * (SPACES if separator == " " else 1)

    def holds_the_commas(separator: str) -> bool:
        cells = (cell for row in splits[separator] for cell in row if "," in cell)
        return agreeing(separator) > 0 and all(map(is_number, cells))

    best = max(SEPARATORS, key=agreeing)
    if best == "," or not agreeing(best):
        return next(filter(holds_the_commas, SEPARATORS.replace(",", "")), ",")
    return best


def _numeric(rows: list[list[str]]) -> list[list[str]]:
    return [row for row in rows if any(map(is_number, row))] or rows


class Top:
    """The first rows of a file, and what the full ones among them show of its columns."""

    def __init__(self, rows: Rows) -> None:
        self.rows, body = rows, _numeric([row for row in rows.values() if not _is_comment(row)])
        self.width = Counter(map(len, body or rows.values())).most_common(1)[0][0]
        self.body = [row for row in body if len(row) == self.width]
        self.columns = list(zip(*self.body, strict=True))
        self.used = sum(map(any, self.columns))
        self.numeric = [
            j
            for j, cells in enumerate(self.columns)
            if 2 * sum(map(is_number, cells)) > sum(not is_missing(cell) for cell in cells)
        ]

    def header(self, spaced: bool) -> int:
        """Its line, or 0 for none: the last row of headings before the first case."""
        header = 0
        for line, row in self.rows.items():
            filled, cells = sum(map(bool, row)), self._in_numeric_columns(row)
            if _is_comment(row) or 2 * filled <= self.used:  # a title, or a case with many gaps
                continue
            if not self.numeric and len(row) == self.width:
                return line
            numbers, words = sum(map(is_number, cells)), sum(map(is_word, cells))
            if 2 * numbers > len(self.numeric) and (header or not words):
                return header or self._numbers_as_header(line) or self._commented_header(line)
            if not header:
                header = line if words or not (numbers or all(map(is_missing, cells))) else 0
            elif words == len(self.numeric) and not (self._recurs(row) or self.is_units(row)):
                is_as_full = sum(map(bool, self.rows[header])) >= filled
                if header == line - 1 and is_as_full and not spaced:
                    raise ValueError(
                        f"line {header} or line {line} could be the header: choose with header="
                    )
                header = line
        return header

    def is_units(self, row: list[str]) -> bool:
        cells, filled = self._in_numeric_columns(row), list(filter(None, row))
        if not any(map(is_word, cells)) or any(map(is_number, row)) or self._recurs(row):
            return False
        are_alike = len(set(cells)) < len(cells) and all(map(is_word, cells))
        return are_alike or 2 * sum(bool(UNIT.fullmatch(cell)) for cell in filled) >= len(filled)

    def _in_numeric_columns(self, row: list[str]) -> list[str]:
        return [row[j] for j in self.numeric if j < len(row)]

    def _recurs(self, row: list[str]) -> bool:
        """Whether one of its words is also in a case, in the same column."""
        own = any(row is case for case in self.body)
        pairs = zip(row, self.columns, strict=False)
        return any(is_word(cell) and column.count(cell) > own for cell, column in pairs)

    def _commented_header(self, first_case: int) -> int:
        """As NumPy writes it."""
        row = self.rows.get(first_case - 1, [""])
        return (first_case - 1) * (_is_comment(row) and len(row) == self.width)

    def _numbers_as_header(self, line: int) -> int:
        """Distinct numbers are headings if they show two signs of it; one leaves it open."""
        row = self.rows[line]
        places = [j for j in self.numeric if j < len(row) and row[j].isdecimal()]
        numbers = [int(row[j]) for j in places]
        is_whole = len(places) == sum(map(bool, self._in_numeric_columns(row)))
        if not is_whole or len(set(numbers)) < max(len(numbers), 2) or self._recurs(row):
            return 0
        steps = {b - a for a, b in pairwise(numbers)}
        is_even = len(steps) == 1 and (len(numbers) > 2 or numbers[0] in YEARS and steps == {1})
        are_apart = all(self._is_apart(row, j) for j in places)
        texts = [j for j, cell in enumerate(row[: self.width]) if is_word(cell)]
        is_labelled = any(self._is_apart(row, j) for j in texts)
        if is_even + are_apart + is_labelled >= 2:
            return line
        if (is_even and (texts or numbers[0] in YEARS)) or (are_apart and len(places + texts) > 2):
            raise ValueError(
                f"line {line} could be a case or a header of numbers: give header={line}, or "
                "header=0 for none"
            )
        return 0

    def _is_apart(self, row: list[str], j: int) -> bool:
        """Whether no cell below has this one's form, such as 12, 123, 1.5, s1 or word."""

        def form(cell: str) -> str:
            whole = re.sub(r"\d", "9", cell) if cell.isdecimal() else re.sub(r"\d+", "9", cell)
            return re.sub(r"[^\d.,]+", "a", whole)

        return all(form(case[j]) != form(row[j]) for case in self.body if case is not row)


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ")
