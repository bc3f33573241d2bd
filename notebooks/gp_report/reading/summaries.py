"""Rows that total or average others. They are known by their arithmetic, in any language.

A row is one only if a true case would seldom land so near those statistics, and its label is blank
or in no other row.
"""

from math import comb, gcd
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gp_helpers import Array

LEVEL = 0.001
FOOT, WINDOW = 12, 2000  # rows at the foot that may be summaries; rows that a subtotal may span
ROUNDED = 2e-4  # of a total: how far off it can be if its terms were rounded after it was taken
DECIMALS = 9  # any more are a float's own noise
FEWEST = 2  # rows that a summary is of
# The level is shared out: half to the total, a quarter to the mean, and the rest to twelve others.
SHARES = np.array([1 / 2, 1 / 4, *[1 / 48] * 12])


class Match(NamedTuple):
    chance: float  # that a case would come as near to one statistic of the others
    as_total_or_mean: float  # the same, for just those two
    is_whole: bool  # whether every one of its numbers is one statistic


@np.errstate(invalid="ignore")  # an infinite cell is near nothing
def summary_rows(numbers: pd.DataFrame, labels: pd.DataFrame, may_be_bare: bool) -> list[int]:
    """Their places among the rows. If `may_be_bare`, one needs no label."""
    if len(numbers) > WINDOW and not _may_end_in_one(numbers):
        start = _Finder(numbers[:WINDOW].to_numpy(float), labels, may_be_bare)
        if not start.subtotals(np.arange(WINDOW)):
            return []
    rows, finder = np.arange(len(numbers)), _Finder(numbers.to_numpy(float), labels, may_be_bare)
    ends = finder.at_the_ends(rows)
    subtotals = finder.subtotals(np.delete(rows, ends))
    if subtotals and not ends:
        ends = finder.at_the_ends(np.delete(rows, subtotals))
    found = ends + subtotals
    cases = labels.drop(index=labels.index[found]) if found else labels
    return sorted(row for row in found if finder.is_labelled(row, cases) or may_be_bare)


class _Finder:
    def __init__(self, numbers: Array, labels: pd.DataFrame, may_be_bare: bool) -> None:
        self.numbers, self.labels, self.may_be_bare = numbers, labels, may_be_bare

    def is_labelled(self, row: int, cases: pd.DataFrame) -> bool:
        own = self.labels.iloc[row]
        return any(pd.isna(own[name]) or not (cases[name] == own[name]).any() for name in cases)

    def subtotals(self, rows: NDArray[np.intp]) -> list[int]:
        """Each is the total or the mean of the rows since the last."""
        found: list[int] = []
        while len(block := self.numbers[rows[:WINDOW]]) > FEWEST:
            sums, counts = np.nancumsum(block, 0)[:-1], np.cumsum(~np.isnan(block), 0)[:-1]
            near = 1 + np.flatnonzero(_are_near(block[1:], sums, counts))
            tried = (i for i in near[near >= FEWEST][:FOOT].tolist())
            chances = ((i, i * self._match(rows[i], block[:i]).as_total_or_mean) for i in tried)
            if not (place := next((i for i, chance in chances if chance < LEVEL), 0)):
                break
            found.append(int(rows[place]))
            rows = rows[place + 1 :]
        return found

    def at_the_ends(self, rows: NDArray[np.intp]) -> list[int]:
        """Statistics of all the other rows, or of one level's: in the first row or the last few."""
        is_top = self._match(rows[0], self.numbers[rows[1:]]).as_total_or_mean < LEVEL
        top = rows[: int(is_top)].tolist()
        for k in range(min(FOOT, len(rows) - len(top) - FEWEST), 0, -1):
            cases, foot = rows[len(top) : -k], rows[-k:].tolist()
            if self._is_summary(foot[0], cases, False) and all(
                self._is_summary(row, cases, True) for row in foot[1:]
            ):
                return top + foot
        return top

    def _is_summary(self, row: int, cases: NDArray[np.intp], follows_one: bool) -> bool:
        """A least value or a count proves little by itself, but it can follow a summary."""
        labels = self.labels.iloc[cases]
        if not (self.may_be_bare or self.is_labelled(row, labels)):
            return False
        match = self._match(row, self.numbers[cases])
        if match.chance < LEVEL or (follows_one and match.is_whole):
            return True
        levels = labels.groupby(labels.columns[0]).indices.values() if labels.shape[1] else []
        parts = [self.numbers[cases[own]] for own in levels] if len(levels) <= FOOT else []
        return any(len(parts) * self._match(row, part).chance < LEVEL for part in parts)

    def _match(self, row: int, others: Array) -> Match:
        """With no label to go by, each of its numbers must be a statistic; otherwise half."""
        is_bare = self.may_be_bare and (self.labels.empty or (self.labels.iloc[row] == "").all())
        columns = [
            (value, known)
            for value, column in zip(self.numbers[row], others.T, strict=True)
            if np.isfinite(value) and len(known := column[np.isfinite(column)]) >= FEWEST
        ]
        chances, misses = np.empty((len(columns), len(SHARES))), 0
        for own, column in zip(chances, columns, strict=True):
            own[:] = _chances(*column)
            misses += int(np.isnan(own).all())
            if misses > (0 if is_bare else len(columns) / 2):
                return Match(1.0, 1.0, False)
        matched = ~np.isnan(chances)
        ways = [float(comb(len(chances), count)) for count in matched.sum(0)]
        each = np.nanprod(chances, 0) * ways / SHARES
        return Match(each.min(), each[:2].min(), bool(columns and matched.all(0).any()))


def _may_end_in_one(numbers: pd.DataFrame) -> bool:
    """A quick look at a long table: is a row at either end the total or the mean of the rest?"""
    rows = numbers.iloc[-np.arange(FOOT + 1)].to_numpy(float)  # the first, then up from the last
    known = np.dstack([np.nan_to_num(rows), ~np.isnan(rows)])
    wholes = np.array([_sum_and_count(column.to_numpy()) for _, column in numbers.items()])
    sums, counts = (wholes - np.vstack([known[:1], known[1:].cumsum(0)])).transpose(2, 0, 1)
    some = numbers[1:WINDOW].to_numpy(float)  # among coarse values, many a case is the rounded mean
    return any(not (some == row).any(0).all() for row in rows[_are_near(rows, sums, counts)])


def _sum_and_count(values: Array) -> tuple[float, float]:
    if not np.isnan(total := values.sum()):
        return total, len(values)
    return np.nansum(values), int(np.count_nonzero(~np.isnan(values)))


def _are_near(rows: Array, sums: Array, counts: NDArray) -> NDArray[np.bool_]:
    """Whether half of each row's numbers are those totals, or those means to some decimals."""
    near, means = np.abs(rows - sums) <= ROUNDED * np.abs(sums) + 0.5, sums / counts.clip(min=1)
    near |= np.abs(rows - means) <= 10.0**-DECIMALS
    for decimals in range(DECIMALS):
        near |= rows == means.round(decimals)
    return 2 * near.sum(1) >= (~np.isnan(rows)).sum(1).clip(min=1)


def _chances(value: float, column: Array) -> Array:
    """For each statistic that the value is, to its rounding: the chance of that. Otherwise NaN."""
    n, mean, sd = len(column), column.mean(), column.std(ddof=1)
    spreads = sd, sd * np.sqrt(1 - 1 / n), sd / np.sqrt(n), sd**2, sd / (mean or 1)
    quantiles = np.quantile(column, [0, 0.25, 0.5, 0.75, 1])
    statistics = np.r_[n * mean, mean, spreads, 100 * spreads[-1], quantiles, n]
    decimals = len(np.format_float_positional(value, DECIMALS, trim="-").partition(".")[2])
    slack = np.full(len(SHARES), max(0.51 / 10**decimals, 1e-12 * abs(value)))
    if (np.abs(value - statistics) > slack + ROUNDED * abs(value)).all():
        return np.full(len(SHARES), np.nan)
    step = gcd(*(round(one * 10**DECIMALS) for one in column[:WINDOW].tolist())) / 10**DECIMALS
    slack[0] += min(step * np.sqrt(n) / 2, ROUNDED * abs(value))
    # In a sorted table the last value always lies a little beyond the others.
    is_inside = abs(value - quantiles[[0, -1]].mean()) <= np.ptp(quantiles)
    reach = max(np.sqrt(2 * np.pi) * sd, abs(value - mean)) * (1 if is_inside else n + 1)
    ties = np.mean(np.abs(column - value) <= slack[1])
    chances = np.maximum(np.maximum(2 * slack, step) / (reach or step or 1), ties).clip(max=1)
    chances[-1] = 1  # a column that counts the rows ends on their number
    if abs(2 * column[-1] - column[-2] - value) <= slack[1]:  # it is the next step of a series
        chances[:] = 1
    return np.where(np.abs(value - statistics) <= slack, chances, np.nan)
