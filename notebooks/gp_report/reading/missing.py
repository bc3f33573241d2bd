"""Values that stand for a missing one."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from gp_helpers import Array

from ..tails import reach
from .frames import places

NINES = 10.0 ** np.arange(2, 16) - 1  # 99, 999 and so on, as far as a float holds them

type Missing = Collection[float | str]


def codes_among(values: Array) -> list[float]:
    """Those runs of nines, of either sign, that the other values' tail could not produce."""
    is_nines = np.isin(np.abs(values), NINES)
    others, found = values[~is_nines & ~np.isnan(values)], []
    for nines in sorted(np.unique(values[is_nines]), key=abs) if len(others) else ():
        is_below_amounts = nines < 0 <= others.min()
        if is_below_amounts or not -reach(-others) <= nines <= reach(others):
            found.append(float(nines))
        else:
            others = np.append(others, values[values == nines])
    return found


def blanked(column: pd.Series, missing: Missing | None, notes: list[str]) -> pd.Series:
    """Without the cells that the user declared missing, as text or as numbers."""
    if not missing:
        return column
    numbers = pd.to_numeric(pd.Series(list(missing), dtype=object), errors="coerce").dropna()
    if column.dtype.kind in "iuf":
        declared = list(numbers)
    else:
        texts = {*map(str, missing), *(f"{number:.15g}" for number in numbers)}
        declared = [cell for cell in column.unique() if str(cell).strip() in texts]
    if (is_declared := column.isin(declared).to_numpy(bool)).any():
        where = places(column.index[is_declared])
        notes.append(f"Read {column.name} as missing at {where}, as missing= (--missing) asks.")
    return column.mask(is_declared)
