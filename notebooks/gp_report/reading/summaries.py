"""Rows that total or average others. They are known by their arithmetic, in any language."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gp_helpers import Array

WORD = r"((grand|sub)\W?)?(totals?|sum|mean|average|median|s\.?d|std\W*(dev)?|m(in|ax)(imum)?)"
FOOT, WINDOW = 12, 2000  # rows at the foot that may be summaries; rows that a subtotal may span


def summary_rows(numbers: Array, labels: pd.DataFrame) -> list[int]:
    """Places of the summaries among rows of numbers (n, k): subtotals, and any at either end."""

    def is_summary(row: int, others: Array) -> bool:
        """A row with an odd label needs some evidence, and any other needs much."""
        evidence = _evidence(numbers[row], others)
        return evidence >= 4 or (evidence >= 1 and odd_label(labels, row))

    found = [0] if odd_label(labels, 0) and _evidence(numbers[0], numbers[1:]) >= 2 else []
    start = len(found)
    while len(block := numbers[start : start + WINDOW]) > 2:
        sums = np.nancumsum(block, 0)[1:-1]
        means = sums / np.arange(2, len(block))[:, None]
        near = 2 + np.flatnonzero((_near(block[2:], sums) | _near(block[2:], means)).all(1))
        place = next((i for i in near[:20].tolist() if is_summary(start + i, block[:i])), None)
        if place is None:
            break
        found.append(start + place)
        start += place + 1
    if len(numbers) > WINDOW and not found and not _may_end_in_summaries(numbers, labels):
        return found

    rest = np.delete(np.arange(len(numbers)), found)
    for k in range(min(FOOT, len(rest) - 2), 0, -1):
        cases, foot, left_out = rest[:-k], rest[-k:].tolist(), list(found)
        levels = [labels[name].iloc[cases] for name in labels.columns[:1]]
        parts = [cases[own == level] for own in levels for level in own.dropna().unique()[:FOOT]]
        for row in foot:
            odd = odd_label(labels, row)
            # A minimum or a ratio proves nothing by itself, but it can follow a mean.
            follows = row - 1 in left_out and (odd or _evidence(numbers[row], numbers[cases]) >= 0)
            named = odd and any(map(_has_word, labels.iloc[row]))
            if not (
                follows
                or named
                or any(is_summary(row, numbers[some]) for some in [cases, *parts * odd])
            ):
                break
            left_out.append(row)
        else:
            return sorted(left_out)
    return found


def _may_end_in_summaries(numbers: Array, labels: pd.DataFrame) -> bool:
    """A quick look at a long table, for a telling word or a row near the totals or the means."""
    foot, above = numbers[-FOOT:], numbers[:-FOOT]
    known = ~np.isnan(above)
    totals = above.sum(0) if known.all() else np.nansum(above, 0)
    near = _near(foot, totals) | _near(foot, totals / np.count_nonzero(known, 0).clip(1))
    return bool(near.all(1).any()) or any(map(_has_word, labels.iloc[-FOOT:].to_numpy().flat))


def _near(values: Array, statistics: Array) -> NDArray[np.bool_]:
    return ~(np.abs(values - statistics) > 0.01 * np.abs(statistics) + 0.06)


def _has_word(label: object) -> bool:
    return bool(re.search(rf"\b{WORD}\b", str(label).lower()))


def odd_label(labels: pd.DataFrame, row: int) -> bool:
    """Whether some text in the row is unlike its neighbours': blank, or alone among repeats."""
    for _, column in labels.iloc[max(0, row - 200) : row + 200].items():
        label, counts = column.iloc[min(row, 200)], column.value_counts(dropna=False)
        is_word = re.fullmatch(rf"{WORD}\W*", str(label).strip().lower())
        if pd.isna(label):
            if column.isna().mean() < 0.3:
                return True
        elif counts[label] == 1 and (len(counts) < 0.7 * len(column) or is_word):
            return True
    return False


def _evidence(row: Array, above: Array) -> float:
    """−1 unless each number is a statistic of its column. Then 2 for each that chance cannot
    explain, and a little for each that it can."""
    evidence = 0.0
    for value, column in zip(row, above.T, strict=True):
        if np.isnan(value) or len(column := column[~np.isnan(column)]) < 2:
            continue
        slack = 0.51 / 10 ** len(np.format_float_positional(value, 10, trim="-").partition(".")[2])
        n, total, sd = len(column), column.sum(), column.std(ddof=1)
        if abs(value - total) <= max(slack, 2e-4 * abs(total)):
            evidence += 2 if abs(value) > 100 * slack or value > 3 * column.max() > 0 else 0.5
        elif (
            np.abs(value - np.r_[total / n, sd, sd * np.sqrt([1 - 1 / n, 1 / n]), sd**2]).min()
            <= slack
        ):
            evidence += 2 if sd > 100 * slack else (abs(value - total / n) <= slack) / len(row)
        elif abs(value - np.median(column)) <= slack:
            evidence += 0.5 * (sd > 100 * slack)
        elif np.abs(value - np.r_[n, np.percentile(column, [0, 25, 75, 100])]).min() > slack:
            return -1
    return evidence
