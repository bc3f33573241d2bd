"""pandas splits the lines, and reads the columns of plain numbers. The others stay text."""

import io
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .columns import CODE, PLAINLY_MISSING, TRUTHS, is_number
from .layout import TOP_LINES, Rows

CHUNK = 1 << 17  # bytes at a time, so that they stay in the processor's cache
LONGEST = 1e15  # a float holds every digit of a whole number up to this
LINE_END = re.compile(rb"\r\n?|\n")


@dataclass(frozen=True)
class Parser:
    data: bytes
    path: Path | None  # a file that holds just that; given one, pandas reads on every core
    separator: str
    mark: str  # of decimals

    def cells(self, body: Rows, width: int, as_text: set[int]) -> pd.DataFrame:
        """From the first of `body`, which are the top rows, to the end of the data."""
        top = [(j, cell) for row in body.values() for j, cell in enumerate(row)]
        top = [(j, cell) for j, cell in top if cell not in PLAINLY_MISSING]
        words = {j for j, cell in top if not is_number(cell)}
        texts = as_text | words | {j for j, cell in top if re.fullmatch(CODE, cell)}
        # pandas is quicker when it finds out for itself that a column is text.
        evident = words - {j for j, cell in top if cell.lower() in TRUTHS}
        cells = self._read(min(body), width, texts, texts - evident)
        if doubtful := self._doubtful(cells, texts):
            return self._read(min(body), width, texts | doubtful, texts | doubtful)
        return cells

    def _read(self, start: int, width: int, texts: set[int], forced: set[int]) -> pd.DataFrame:
        skipped = start - 1 if self.path else 0
        rest = self.data if self.path or start == 1 else LINE_END.split(self.data, start - 1)[-1]
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    self.path or io.BytesIO(rest),
                    skiprows=skipped,
                    compression=None,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    names=range(width),
                    index_col=False,
                    dtype=dict.fromkeys(forced, str),
                    decimal=self.mark,
                    na_values={j: [""] if j in texts else PLAINLY_MISSING for j in range(width)},
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=self.separator != "\t",
                )
        except pd.errors.ParserError as error:
            place = re.search(r"line (\d+)|row (\d+)", str(error))
            line = start - skipped + (int(place[2] or int(place[1]) - 1) if place else 0)
            is_open = "EOF" in str(error)
            fault = "opens a quote that never closes" if is_open else "has too many cells"
            raise ValueError(f"line {line} {fault}") from None

    def _doubtful(self, cells: pd.DataFrame, texts: set[int]) -> set[int]:
        """Columns that turn from numbers to text or back further down, or may hold a code there."""
        numbers = {j for j in cells if j not in texts and cells[j].dtype.kind in "if"}
        texts = {j for j in texts if cells[j].dtype == "str"}
        whole = {j for j in numbers if not (cells[j].iloc[:TOP_LINES] % 1).any()}
        whole = {j for j in whole if cells[j].first_valid_index() is not None}
        doubtful = {*cells} - numbers - texts | {j for j in whole if cells[j].max() >= LONGEST}
        if whole and (zeros := self._leading_zeros(self.data)):
            known = ("\n".join(["", *cells[j].dropna().tolist()]).encode() for j in texts)
            if zeros > sum(map(self._leading_zeros, known)):
                return doubtful | whole
        return doubtful

    def _leading_zeros(self, data: bytes) -> int:
        """How often a 0 starts a cell or a word, with a digit next. A pattern would be slow."""
        characters, count = np.frombuffer(data, np.uint8), 0
        for i in range(0, len(data), CHUNK):
            some = characters[i : i + CHUNK + 2]
            starts = some[:-2] <= ord(",")  # as are a space, a tab, a line's end and a quote mark
            if self.separator > ",":
                starts |= some[:-2] == ord(self.separator)
            starts &= some[1:-1] == ord("0")
            starts &= some[2:] - ord("0") < 10
            count += int(np.count_nonzero(starts))
        return count
