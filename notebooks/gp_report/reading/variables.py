"""One input or the response: its name and levels, and its cells as numbers to fit."""

from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from gp_helpers import Array

from .frames import BLANK, as_labels, as_numbers, typed


@dataclass(frozen=True)
class Column:
    """An input or the response. A category's values are places in `levels`, or -1 if unseen."""

    name: str
    levels: list[str] | None = None
    is_date: bool = False

    @classmethod
    def of(cls, column: pd.Series) -> Column:
        if column.dtype.kind in "iufmM":
            return cls(str(column.name), is_date=column.dtype.kind == "M")
        # A rare "South" or "south." beside a common "south" is a slip of the keys.
        counts = as_labels(column).value_counts()
        usual = counts.groupby(counts.index.map(_plain), observed=True).transform("max")
        return cls(str(column.name), list(counts.index[5 * counts > usual]))

    def values(self, column: pd.Series) -> Array:
        if self.levels is None:
            is_declared = isinstance(column.dtype, pd.CategoricalDtype)
            values = as_numbers(typed(column.astype(object) if is_declared else column))
            if values is None:
                raise ValueError(f"column {self.name!r} holds text, where the fit had numbers")
            return values
        if self.levels[:2] == ["False", "True"] and column.dtype.kind in "iuf":
            column = column.map({0: False, 1: True})
        places = {spell(level): k for spell in (_plain, str) for k, level in enumerate(self.levels)}
        labels = as_labels(column)
        known = [places.get(label, places.get(_plain(label), -1)) for label in labels.categories]
        return np.array(known, float)[labels.codes]


def _plain(level: str) -> str:
    """Short codes keep their case, as the genotypes Aa and aa must."""
    return normalize("NFKC", level).casefold().rstrip(".") if len(level) > 3 else level


def as_target(response: pd.Series) -> Column:
    """A response is numbers, or two outcomes of which the second counts as 1."""
    target = Column.of(response)
    if target.levels is not None:
        target = replace(target, levels=[level for level in target.levels if level != BLANK])
    if target.is_date or len(target.levels or []) > 2:
        raise ValueError(
            f"the response {target.name!r} holds neither numbers nor just two outcomes"
        )
    return target


def as_responses(target: Column, response: pd.Series) -> Array:
    values = target.values(response)
    return values if target.levels is None else np.where(values < 0, np.nan, values)
