"""One input or the response: its name and levels, and its cells as numbers to fit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gp_helpers import Array

from ..display.numerals import exact, listed
from .columns import FEW_LEVELS, is_missing
from .frames import BLANK, as_labels, as_numbers, typed

RARE = 1 / 5  # of the rows of a level that is spelt almost alike


@dataclass(frozen=True)
class Column:
    """An input or the response. A category's values are places in `levels`, or -1 if unseen."""

    name: str
    levels: list[str] | None = None
    kind: str = "f"  # NumPy's: "M" for dates, "m" for durations
    codes: tuple[float, ...] = ()  # numbers that stand for a missing one

    @classmethod
    def of(cls, column: pd.Series) -> Column:
        if column.dtype.kind in "iufmM":
            return cls(str(column.name), kind=column.dtype.kind)
        return cls(str(column.name), list(as_labels(column).categories))

    @property
    def is_date(self) -> bool:
        return self.kind == "M"

    @property
    def is_number(self) -> bool:
        return self.levels is None and self.kind not in "mM"

    def values(self, column: pd.Series) -> Array:
        if self.levels is None:
            is_declared = isinstance(column.dtype, pd.CategoricalDtype)
            values = as_numbers(typed(column.astype(object) if is_declared else column))
            if values is None:
                raise ValueError(f"column {self.name!r} holds text, where the fit had numbers")
            return np.where(np.isin(values, self.codes), np.nan, values)
        if self.levels[:2] == ["False", "True"] and column.dtype.kind in "iuf":
            column = column.map({0: False, 1: True})
        labels = as_labels(column)
        return pd.Index(self.levels).get_indexer(labels.categories).astype(float)[labels.codes]

    def cells(self, values: Array) -> Array | pd.Index:
        """The other way: from numbers to levels, dates or durations."""
        if self.levels is not None:
            return pd.Index(self.levels)[values.astype(int)]
        days = pd.to_timedelta(values, "D").round("s") if self.kind in "mM" else values
        return pd.Timestamp(0) + days if self.is_date else days

    def label(self, value: float) -> str:
        if self.levels is not None:
            return self.levels[int(value)]
        return str(np.datetime64(round(value), "D")) if self.is_date else exact(value)

    def notes(self, values: Array) -> Iterator[str]:
        """What its owner may not expect of how it is read."""
        if self.kind in "mM":
            yield f"{self.name} is measured in days{' since 1970' * self.is_date}."
        if self.levels is None:
            return
        if BLANK in self.levels:
            yield f"Empty cells of {self.name} count as a level."
        known = values[~np.isnan(values)].astype(int)
        counts = pd.Series(np.bincount(known, minlength=len(self.levels)), self.levels)
        alike = counts.groupby(counts.index.str.casefold().str.rstrip("."))
        usual = alike.transform("idxmax")[counts < RARE * alike.transform("max")]
        if len(usual):
            pairs = listed(f"{rare!r} beside {common!r}" for rare, common in usual.head().items())
            yield f"{self.name} has {pairs}. They stay apart: if that is a slip, mend the table."


def may_be_coded(values: Array) -> bool:
    """Whether these run 1, 2, 3, … or 0, 1, 2, … over a few values, as codes for classes do."""
    distinct = np.unique(values[~np.isnan(values)])
    is_few = 2 < len(distinct) <= min(FEW_LEVELS, len(values) / 2)
    return is_few and distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())


def as_target(response: pd.Series) -> Column:
    """A response is numbers, or two outcomes of which the second counts as 1."""
    target = Column.of(response)
    if target.levels is not None:
        levels = [level for level in target.levels if level != BLANK]
        if len(levels) > 2:  # as R writes NA beside yes and no
            levels = [level for level in levels if not is_missing(level)]
        target = replace(target, levels=levels)
    if target.is_date or len(target.levels or []) > 2:
        some = f": it has {listed(map(repr, target.levels[:5]))}" if target.levels else ""
        raise ValueError(
            f"the response {target.name!r} holds neither numbers nor just two outcomes{some}"
        )
    return target


def as_responses(target: Column, response: pd.Series) -> Array:
    values = target.values(response)
    return values if target.levels is None else np.where(values < 0, np.nan, values)
