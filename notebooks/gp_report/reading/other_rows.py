"""Rows of the right width that are not cases: empty ones, notes, summaries, a second table."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..display.numerals import spans
from .columns import Texts, is_word
from .frames import is_text
from .summaries import summary_rows


def other_rows(
    cells: pd.DataFrame,
    texts: dict[str, Texts],
    categories: Collection[str],
    header_given: bool,
    notes: list[str],
) -> list[int]:
    """Their lines."""
    spelt = {
        name: text.spread(text.numbers)
        for name, text in texts.items()
        if text.numbers is not None and name not in categories
    }
    labels = [name for name in texts if name not in spelt]
    numbers = cells.drop(columns=labels).assign(**spelt)
    is_bare = np.ones(len(cells), bool)
    for _, column in numbers.items():
        if is_bare.any():
            is_bare &= np.isnan(column.to_numpy())
    bare = cells.iloc[np.flatnonzero(is_bare)]
    empty = bare.index[(bare.isna() | bare.isin(["-", "--"])).all(axis=1)].tolist()
    last = cells.index[-1 - is_bare[::-1].argmin()]
    if words := _words(bare[~bare.index.isin(empty)], cells, numbers.columns, last, header_given):
        notes.append(f"Left out {spans(words)}: words such as notes, or another table.")
    if empty or words:
        cells, numbers = cells.drop(index=empty + words), numbers.drop(index=empty + words)
    if numbers.empty:
        return empty + words
    # A word among numbers is a label too.
    marked = {n: cells[n].where(numbers[n].isna() & cells[n].notna(), "") for n in spelt}
    rows = summary_rows(numbers, cells[labels].assign(**marked), not labels)
    if rows:
        notes.append(f"Left out {spans(cells.index[rows])}: totals or averages of other rows.")
    return empty + words + cells.index[rows].tolist()


def _words(
    bare: pd.DataFrame, cells: pd.DataFrame, numeric: pd.Index, last: int, header_given: bool
) -> list[int]:
    """Among rows with no number: a repeated header, notes, and a second table.

    A note shares no text with any other row. `last` is the last line that has a number.
    """
    if bare.empty:
        return []
    is_header = (bare == bare.columns).all(axis=1)
    lines, bare = bare.index[is_header].tolist(), bare[~is_header]
    if bare.empty or not len(numeric):
        return lines
    is_own = {name: ~cells[name].duplicated(keep=False) for name in cells if is_text(cells[name])}
    filled = bare.notna().sum(axis=1)
    alone = bare[pd.DataFrame(is_own, cells.index).loc[bare.index].sum(axis=1) == filled]
    longest = cells.iloc[:, 0].drop(index=bare.index).astype(str).str.len().max()
    for line, row in alone.iterrows():
        words = sum(map(is_word, row[numeric].dropna()))
        is_long = isinstance(row.iloc[0], str) and len(row.iloc[0]) > longest and " " in row.iloc[0]
        if line < last and words == len(numeric) > 1 and row.nunique() == len(row):
            if not header_given:
                raise ValueError(f"line {line} starts a second table: choose one with header=")
            return sorted({*lines, *cells.index[cells.index >= line]})
        is_apart = filled[line] == 1 or line > last
        if is_apart and filled[line] < len(row) and (words or is_long):
            lines.append(line)
    return lines
