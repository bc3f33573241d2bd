"""Cells of text -> columns of numbers, dates or text. A stray cell is an error, never a guess."""

import re
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from .dates import reader_of_times

FEW_LEVELS = 12  # a column with more distinct values than this holds measurements
REPEATS = 3  # among a few numbers, a text that comes this often is a level and not a slip
SAMPLE = 200  # of a column's cells: enough to see that they are not numbers
PLAINLY_MISSING = ["", "NA", "N/A", "NaN", "nan", "NULL", "null", "#N/A"]
MISSING = {*map(str.lower, PLAINLY_MISSING), "<na>", "nat", "none", "missing", ".", "-", "--", "?"}
# Signs that do not change a number's meaning within one column.
TIDY = str.maketrans({"−": "-", "．": ".", **dict.fromkeys("$€£%\u00a0\u202f’'")})
ACCOUNTING = re.compile(r"^\((.+)\)$|^(.*[.,]\d+)-$")  # (1.5) and 1.5- are negative; 50- is a class
SPELLINGS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    )
    for mark, group in {".": ", ", ",": ". "}.items()
}
TRUTHS = {"true", "false"}
CODE = r"0\d+|\d{16,}"  # a number would lose its leading zeros, or its last digits
CLASS = r"[<>≤≥]=? ?\d+|\d+\+"  # such as 3+


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, whichever its decimal mark."""
    return any(not np.isnan(_value(cell, mark)) for mark in ".,")


def is_word(cell: str) -> bool:
    """Whether it is nothing like a number, even a mistyped one, and does not stand for none."""
    return not is_missing(cell) and not re.match(r"[-+−(.<>≤≥$€£ ]*\d", cell)


def _value(cell: str, mark: str) -> float:
    if not SPELLINGS[mark].fullmatch(cell) and not SPELLINGS[mark].fullmatch(
        cell := ACCOUNTING.sub(r"-\1\2", cell.translate(TIDY).strip())
    ):
        return np.inf if cell.lower() == "inf" else -np.inf if cell.lower() == "-inf" else np.nan
    return float(cell.replace(" ", "").replace("," if mark == "." else ".", "").replace(",", "."))


class Texts:
    """A column of text. If it is mostly numbers, `numbers` has one for each distinct text."""

    def __init__(self, column: pd.Series, mark: str) -> None:
        self.column, self.numbers = column, None
        cells = column.iloc[np.flatnonzero(known := column.notna())[:: 1 + known.sum() // SAMPLE]]
        self.sample = {str(cell).strip() for cell in cells}
        if any(map(is_number, self.sample)) or all(map(is_missing, self.sample)):
            texts = self.texts
            if texts.str.fullmatch(CODE).any() and not texts.str.match(rf"\d*[{mark}]\d").any():
                return
            self.counts = np.bincount(self.codes + 1)[1:]
            numbers = np.array([_value(text, mark) for text in texts.tolist()])
            spelt, said = ~np.isnan(numbers), ~texts.str.lower().isin(MISSING)
            if not said.any() or any(
                2 * n @ spelt > n @ said for n in (self.counts, self.counts**0)
            ):
                self.numbers = numbers

    @cached_property
    def _factors(self) -> tuple[np.ndarray, pd.Index]:
        return pd.factorize(self.column)

    @property
    def codes(self) -> np.ndarray:
        return self._factors[0]

    @cached_property
    def texts(self) -> pd.Series:
        return pd.Series(self._factors[1]).astype(str).str.strip()

    def spread(self, values: np.ndarray | pd.Series) -> pd.Series:
        """From a value for each distinct text to one for each cell."""
        cells = pd.Series(values).array.take(self.codes, allow_fill=True)
        return pd.Series(cells, self.column.index, name=self.column.name)

    def typed(self) -> pd.Series:
        """Floats, dates, durations, booleans or text. Only among text is "NA" a level."""
        if self.numbers is not None and self._are_all_numbers(self.numbers):
            return self.spread(self.numbers)
        if read := reader_of_times([text for text in self.sample if not is_missing(text)]):
            times = read(self.texts, self._fault)
            for k, text in self.texts[times.isna()].items():
                if not is_missing(text):
                    raise self._fault(k, "is not a date or a duration, as the others are")
            return self.spread(times)
        if {*map(str.lower, self.sample)} <= TRUTHS and not self.column.hasnans:
            words = self.texts.str.lower()
            if words.isin(TRUTHS).all():
                return self.spread(words == "true")
        texts = self.column.astype(str).str.strip()
        return texts.mask(is_blank) if (is_blank := texts == "").any() else texts

    def as_categories(self) -> pd.Series:
        """Levels that are numbers come in their order."""
        levels = sorted({*self.texts} - {""}, key=lambda t: (np.nan_to_num(_value(t, ".")), t))
        return self.spread(pd.Series(pd.Categorical(self.texts.mask(self.texts == ""), levels)))

    def _are_all_numbers(self, numbers: np.ndarray) -> bool:
        """If not, they are a few levels such as None, 10 and 20; or else this is an error."""
        words = self.texts.str.lower()
        is_few = len(words) <= min(FEW_LEVELS, int(self.counts.sum()) // 2)
        said = ~words.isin(MISSING - {"none"} if is_few else MISSING)
        percent = words.str.endswith("%")
        strays = said & (np.isnan(numbers) | (percent != (percent[said].mean() > 0.5)))
        slips = strays & ~(is_few & ((self.counts >= REPEATS) | words.str.fullmatch(CLASS)))
        if slips.any():
            raise self._fault(
                slips.idxmax(),
                "is not a number. If it stands for none, give it in missing=",
            )
        return not strays.any()

    def _fault(self, k: int, what: str) -> ValueError:
        index = self.column.index
        place = f"{index.name or 'row'} {index[np.argmax(self.codes == k)]}"
        return ValueError(
            f"{place}, column {self.column.name!r}: {self.texts[k]!r} {what}. If the column holds "
            "classes, declare it a category (categories=)"
        )


def decimal_mark(rows: dict[int, list[str]], separator: str) -> str:
    """The mark that explains more cells. Only 1,234 and 1.234 can be read both ways."""
    usual, other = (",", ".") if separator == ";" else (".", ",")
    cells = [(line, cell) for line, row in rows.items() for cell in row if other in cell]
    if not (cells := [(line, cell) for line, cell in cells if is_number(cell)]):
        return usual
    every = [cell for row in rows.values() for cell in row]
    fits = {
        mark: sum(not np.isnan(_value(cell, mark)) for cell in every) for mark in (usual, other)
    }
    if fits[usual] == fits[other] and separator != ",":
        raise ValueError(
            f"line {cells[0][0]}: the {other!r} in {cells[0][1]!r} could mark thousands or "
            "decimals. Save the table as comma-separated text, without thousands separators"
        )
    return usual if fits[usual] >= fits[other] else other
