"""A fit's hyperparameters as the cells of a table."""

import pandas as pd

from ..fitting.fits import Fit
from ..numerals import number


def fitted_cells(fit: Fit, inputs: list[str], digits: int) -> dict[str, str]:
    cells = zip(fit.labels(inputs), fit.hypers, fit.on_floor, strict=True)
    return {label: number(value, digits) + " †" * bool(floored) for label, value, floored in cells}


def floor_note(fits: dict[str, Fit]) -> str:
    note = " † On the search's floor. With σ or a ρ there, a high probability can mislead."
    return note if any(fit.on_floor.any() for fit in fits.values()) else ""


def named(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return pd.concat({name: table}, names=["data"])
