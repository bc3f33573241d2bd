"""Cells that cannot be measurements, such as -999 for "missing" or a slipped decimal point."""

import numpy as np
from numpy.typing import NDArray

from gp_helpers import Array

CODES = 99, 999, 9999, 99999, 999999  # with either sign, the usual stand-ins for "missing"


def wild_cells(table: Array) -> NDArray[np.bool_]:
    """Which cells (n, columns) lie far beyond all the others in their column."""
    wild = np.column_stack(
        [_beyond(column) | _beyond(-column) | _telltale(column) for column in table.T]
    )
    # A row that is extreme in several columns is a giant, not a slip.
    giants = (wild & ~np.isin(np.abs(table), CODES)).sum(1) > 1
    return wild & ~giants[:, None]


def _beyond(column: Array) -> NDArray[np.bool_]:
    """The top few values, if set apart by a gap that dwarfs the range and the tail of the rest."""
    values, counts = np.unique(column, return_counts=True)
    for k in range(min(3, len(values) - 2), 0, -1):
        rest, coded = values[:-k], np.isin(np.abs(values[-k:]), CODES).all()
        allowed = len(column) / 4 if coded else max(1, len(column) / 100)
        tail = rest[-1] - rest[-6:][0]
        if counts[-k:].sum() <= allowed and values[-k] - rest[-1] > max(np.ptp(rest), 12 * tail):
            return column > rest[-1]
    return np.zeros(len(column), bool)


def _telltale(column: Array) -> NDArray[np.bool_]:
    """A nearer value that gives itself away: a negative code among sizes, or a misplaced point."""
    values, counts = np.unique(column, return_counts=True)
    wild = []
    if len(values) > 2:
        low, high, above, below = values[0], values[-1], values[1:], values[:-1]
        coded = -low in CODES and above[0] >= 0 and counts[0] <= len(column) / 4
        tenth = (
            counts[0] == 1
            and above[0] <= 10 * low <= above[-1]
            and above[0] - low > 0.75 * np.ptp(above)
        )
        tenfold = (
            counts[-1] == 1
            and high - below[-1] > np.ptp(below)
            and np.isclose(below[counts[:-1] > 3], high / 10).any()
        )
        wild = [low] * bool(coded or (tenth and len(column) > 12)) + [high] * bool(tenfold)
    return np.isin(column, wild)
