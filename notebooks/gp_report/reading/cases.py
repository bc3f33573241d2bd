"""A user's table -> the cases to fit, with a note of everything that was left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gp_helpers import Array

from ..numerals import counted, listed
from .columns import typed_column
from .tables import read_table

MAX_ROWS, MAX_INPUTS = 1_000_000, 20


def load_columns(
    table: str | PathLike[str],
    response: str | None = None,
    inputs: Sequence[str] | None = None,
    test: str | PathLike[str] | None = None,
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame | None, pd.Series | None]:
    """The four arguments of `compare`, from files.

    The response defaults to the last column, and the inputs to the other numeric ones.
    """
    if inputs and response is None:
        response = read_table(table, columns=[]).columns[-1]
    frame = read_table(table, None if inputs is None else [*inputs, response or ""])
    notes, names = frame.attrs["notes"], list(frame.columns)
    response = names[-1] if response is None else response
    for name in [response, *(inputs or [])]:
        if name not in names:
            raise ValueError(f"there is no column {name!r}. The columns are {_quoted(names)}")
    if inputs and (response in inputs or len(set(inputs)) < len(inputs)):
        raise ValueError("name each column once, as either the response or an input")

    others = [name for name in names if name != response]
    # `Cases` leaves out text, and says so.
    kept = list(inputs or (name for name in others if frame[name].dtype.kind != "M"))
    if text := [name for name in inputs or [] if frame[name].dtype.kind not in "fM"]:
        raise ValueError(f"{_quoted(text)} cannot be an input: it holds text, not numbers")
    if unused := [name for name in others if name not in kept]:
        why = "not among the inputs asked for" if inputs else "dates are used only if asked for"
        notes.append(f"Left out {listed(unused)}: {why}.")
    x = frame[kept]
    x.attrs["notes"] = notes
    if test is None:
        return x, frame[response], None, None
    needed = [name for name in kept if x[name].dtype.kind in "fM"] + [response]
    held_out = read_table(test, needed)
    if absent := [name for name in needed if name not in held_out]:
        raise ValueError(
            f"the test table lacks {_quoted(absent)}. Its columns are {_quoted(held_out.columns)}"
        )
    return x, frame[response], held_out[needed[:-1]], held_out[response]


@dataclass
class Cases:
    """Complete, distinct training cases, and how to read other rows in the same way."""

    x: Array
    y: Array
    inputs: list[str]
    response: str
    notes: list[str]
    offered: list[str]  # every column of the table, used or not
    named: bool  # whether the names are the user's

    @classmethod
    def of(cls, x: Any, y: Any) -> "Cases":
        frame, named = _frame(x, "x")
        notes = list(frame.attrs.get("notes", []))
        response, responses = _response(y, len(frame), "y")
        if len(frame) > MAX_ROWS:
            raise ValueError(f"{len(frame):,} rows is over the limit of {MAX_ROWS:,}")

        columns = {}
        for name, column in frame.items():
            values = _numbers(column)
            if values is None:
                notes.append(f"Left out {name}: it holds text.")
            elif pd.Series(values).nunique() < 2:
                notes.append(f"Left out {name}: it is empty or never varies.")
            else:
                columns[name] = values
                if column.dtype.kind == "M":
                    notes.append(f"{name} is measured in days since 1970.")
        if not columns:
            raise ValueError("there is no input: no column but the response has numbers that vary")
        if len(columns) > MAX_INPUTS:
            raise ValueError(
                f"{len(columns)} inputs is over the limit of {MAX_INPUTS}: choose some"
            )

        rows = _complete(np.column_stack([*columns.values(), responses]), "row", notes)
        copies = _copies(rows)
        if copies.any():
            notes.append(f"Left out {counted(copies.sum(), 'exact duplicate')} of earlier rows.")
        rows, needed = rows[~copies], max(10, 3 * len(columns))
        if len(rows) < needed:
            raise ValueError(f"too few rows: {len(rows)} usable, and these inputs need {needed}")
        if np.ptp(rows[:, -1]) == 0:
            raise ValueError(f"the response {response!r} is constant: there is nothing to explain")
        x, y = rows[:, :-1].copy(), rows[:, -1].copy()
        return cls(x, y, list(columns), response, notes, list(frame.columns), named)

    def inputs_of(self, x: Any, name: str) -> Array:
        """The inputs (m, p) among x's columns: by name if both tables have names, else by place."""
        frame, named = _frame(x, name)
        if not (named and self.named):
            if frame.shape[1] not in (len(self.offered), len(self.inputs)):
                raise ValueError(f"{name} has {frame.shape[1]} columns, not {len(self.offered)}")
            frame.columns = self.offered if frame.shape[1] == len(self.offered) else self.inputs
        columns = [_numbers(frame[n]) if n in frame else None for n in self.inputs]
        if absent := [n for n, values in zip(self.inputs, columns, strict=True) if values is None]:
            raise ValueError(f"{name} has no numeric column {_quoted(absent)}")
        return np.array(columns).T

    def test_cases(self, x: Any, y: Any) -> tuple[Array, Array]:
        inputs = self.inputs_of(x, "x_test")
        rows = np.column_stack([inputs, _response(y, len(inputs), "y_test")[1]])
        rows = _complete(rows, "test row", self.notes)
        if len(rows) < 2:
            raise ValueError("the test table needs at least two complete rows")
        return rows[:, :-1], rows[:, -1]


def _frame(x: Any, name: str) -> tuple[pd.DataFrame, bool]:
    if np.ndim(x) not in (1, 2) and not isinstance(x, dict):
        raise ValueError(f"{name} must be a table, with a row for each case")
    frame = pd.DataFrame(x)
    named = all(isinstance(column, str) for column in frame.columns)
    if frame.columns.has_duplicates:
        raise ValueError(f"{name} has two columns with one name")
    frame.attrs = getattr(x, "attrs", {})
    return frame if named else frame.set_axis(
        [f"x{j + 1}" for j in range(frame.shape[1])], axis=1
    ), named


def _response(y: Any, n: int, name: str) -> tuple[str, Array]:
    frame, named = _frame(y, name)
    if frame.shape != (n, 1):
        raise ValueError(f"{name} has shape {frame.shape}, but the inputs need {n} rows, 1 column")
    label = frame.columns[0] if named else "y"
    values = _numbers(frame.iloc[:, 0].rename(label))
    if values is None or frame.dtypes.iloc[0].kind == "M":
        raise ValueError(f"the response {label!r} does not hold numbers")
    return label, values


def _numbers(column: pd.Series) -> Array | None:
    """A column as floats, with NaN where missing; None if it is text."""
    if column.dtype.kind == "O":
        column = typed_column(column.astype(str).fillna("").reset_index(drop=True))
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(days=1)
    if column.dtype.kind not in "biuf":
        return None
    values = column.to_numpy(float, na_value=np.nan)
    if np.isinf(values).any():
        raise ValueError(f"column {column.name!r} is infinite at index {np.isinf(values).argmax()}")
    return values


def _complete(rows: Array, noun: str, notes: list[str]) -> Array:
    missing = np.isnan(rows).any(1)
    if missing.any():
        notes.append(f"Left out {counted(missing.sum(), noun)} with a missing value.")
    return rows[~missing]


def _copies(rows: Array) -> NDArray[np.bool_]:
    """Which rows repeat an earlier one, unless such ties are what coarse measurement would give.

    A copy tells the model that there is no noise. But where inputs and response take few values,
    honest replicates often tie, and dropping those would bias the fit.
    """
    table = pd.DataFrame(rows)
    repeats = table.duplicated().to_numpy()
    if not repeats.any():
        return repeats

    def pairs(columns: pd.DataFrame) -> float:
        counts = columns.value_counts().to_numpy(float)
        return (counts * (counts - 1) / 2).sum()

    same_x, same_y, same_both = pairs(table.iloc[:, :-1]), pairs(table.iloc[:, -1:]), pairs(table)
    chance = (same_y - same_both) / max(len(rows) * (len(rows) - 1) / 2 - same_x, 1)
    return repeats & (same_both / same_x > min(10 * chance, 0.9))


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))
