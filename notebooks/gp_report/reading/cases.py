"""A user's table -> the cases to fit, with a note of everything that was left out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gp_helpers import Array

from ..display.numerals import counted, listed, spans
from .frames import BLANK, as_frame, as_labels, one_column, require, typed
from .variables import Column, as_responses, as_target

MAX_ROWS, MAX_INPUTS = 1_000_000, 50
TO_KEEP = "To keep it, name it in keep= (or among the inputs, for a file)."


@dataclass(frozen=True)
class Cases:
    """Complete training cases, and how to read other rows in the same way."""

    x: Array
    y: Array
    groups: NDArray[np.intp] | None
    index: pd.Index  # what the user's table calls each row
    columns: list[Column]
    target: Column
    notes: list[str]
    offered: list[str]  # every column of the table, used or not
    named: bool  # whether the names are the user's

    @classmethod
    def of(cls, x: Any, y: Any, group: Any = None, keep: Collection[str] = ()) -> Cases:
        frame, named = as_frame(x, "x")
        if len(frame) > MAX_ROWS:
            raise ValueError(f"{len(frame):,} rows is over the limit of {MAX_ROWS:,}")
        keep = [keep] if isinstance(keep, str) else list(keep)
        require([*keep, *([group] if isinstance(group, str) else [])], frame.columns, "x")
        notes, keep = list(frame.attrs.get("notes", [])), keep + frame.attrs.get("keep", [])
        response = typed(one_column(y, len(frame), "y"))
        target = as_target(response)
        if group is not None:
            group = (
                frame[group] if isinstance(group, str) else one_column(group, len(frame), "group")
            )

        inputs = {}
        for name in frame:
            column = typed(frame[name])
            if reason := _unusable(column, group, name in keep or frame.shape[1] == 1):
                notes.append(f"Left out {name}: {reason}")
            else:
                inputs[name] = Column.of(column), column
        columns = [column for column, _ in inputs.values()]
        notes += [f"{c.name} is measured in days since 1970." for c in columns if c.is_date]
        notes += [
            f"Empty cells of {c.name} count as a level."
            for c in columns
            if BLANK in (c.levels or [])
        ]
        if not columns:
            raise ValueError(f"there is no input. {' '.join(notes)}")
        if len(columns) > MAX_INPUTS:
            raise ValueError(
                f"{len(columns)} inputs is over the limit of {MAX_INPUTS}: choose some"
            )

        values = np.column_stack([column.values(cells) for column, cells in inputs.values()])
        responses, groups = as_responses(target, response), None
        missing = np.isnan(values).any(1) | np.isnan(responses)
        if group is not None:
            labels = as_labels(group)
            groups, missing = labels.codes.astype(np.intp), missing | (labels == BLANK)
        offered = list(frame.columns)
        cases = cls(values, responses, groups, frame.index, columns, target, notes, offered, named)
        if missing.any():
            places = cases.places(np.flatnonzero(missing))
            notes.append(
                f"Left out {counted(int(missing.sum()), 'row')} with a missing value: {places}."
            )
        return cases.subset(~missing)._checked()

    def subset(self, rows: np.ndarray) -> Cases:
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], groups=groups, index=self.index[rows])

    def _checked(self) -> Cases:
        """A designed experiment repeats its settings, so it can do with fewer rows."""
        n, p = self.x.shape
        measured = sum(2 * len(np.unique(column)) > n for column in self.x[:200].T)
        needed = max(4, p + 1, 10 * bool(measured), 3 * measured)
        if n < needed:
            raise ValueError(f"too few rows: {n} usable, and these inputs need {needed}")
        if np.ptp(self.y) == 0:
            raise ValueError(
                f"the response {self.response!r} is constant: there is nothing to explain"
            )
        if not np.ptp(self.x, axis=0).any():
            raise ValueError("no input varies in the rows that are complete")
        if self.groups is not None and np.ptp(self.groups) == 0:
            raise ValueError("every row is in the same group")
        return self

    @property
    def inputs(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def response(self) -> str:
        return self.target.name

    @property
    def outcome(self) -> str:
        """For a response of two outcomes, the one that counts as 1."""
        return f"{self.response} = {(self.target.levels or ['1'])[-1]}"

    def places(self, rows: Collection[int]) -> str:
        """Rows as their owner knows them: by line in a file, or by a table's index."""
        labels = self.index[list(rows)]
        if labels.dtype.kind in "iu":
            return spans(labels, "line" if labels.name == "line" else "row")
        more = [f"{len(labels) - 12:,} more"] * (len(labels) > 12)
        return f"row{'s' * (len(labels) > 1)} {listed([*map(str, labels[:12]), *more])}"

    def inputs_of(self, x: Any, name: str) -> Array:
        """The inputs (m, p) among x's columns: by name if both tables have names, else by place."""
        frame, named = as_frame(x, name)
        if not (named and self.named):
            if frame.shape[1] not in (len(self.offered), len(self.inputs)):
                raise ValueError(f"{name} has {frame.shape[1]} columns, not {len(self.offered)}")
            frame.columns = self.offered if frame.shape[1] == len(self.offered) else self.inputs
        require(self.inputs, frame.columns, name)
        return np.column_stack([column.values(frame[column.name]) for column in self.columns])

    def test_cases(self, x: Any, y: Any) -> Cases:
        """The complete rows of a test table. Its notes say what was left out of it."""
        inputs, index = self.inputs_of(x, "x_test"), as_frame(x, "x_test")[0].index
        responses = as_responses(self.target, one_column(y, len(inputs), "y_test"))
        test = replace(self, x=inputs, y=responses, groups=None, index=index, notes=[])
        missing = np.isnan(inputs).any(1) | np.isnan(responses)
        if missing.any():
            count, places = (
                counted(int(missing.sum()), "test row"),
                test.places(np.flatnonzero(missing)),
            )
            test.notes.append(f"Left out {count} with a missing value: {places}.")
        if (~missing).sum() < 2:
            raise ValueError("the test table needs at least two complete rows")
        return test.subset(~missing)


def _unusable(column: pd.Series, group: pd.Series | None, wanted: bool) -> str:
    """Why a column is no input; empty if it is one."""
    n, distinct, is_text = len(column), column.nunique(), column.dtype.kind == "O"
    if distinct + (is_text and column.hasnans) < 2:
        return "it is empty or never varies. To keep it, add rows in which it differs."
    may_be_group = group is not None and (is_text or column.name == group.name)
    if may_be_group and np.array_equal(pd.factorize(column)[0], pd.factorize(group)[0]):
        return "it names the groups."
    if wanted:
        return ""
    if is_text and distinct > 0.8 * column.count():
        return f"nearly every row has a different text, as an identifier does. {TO_KEEP}"
    if not is_text and column.count() < n / 2:
        return f"it is missing in most rows. {TO_KEEP}"
    may_count = column.dtype.kind in "iuf" and distinct == n and column.min() in (0, 1)
    if may_count and (np.diff(np.sort(column)) == 1).all():
        return f"it counts the rows, as an identifier does. {TO_KEEP}"
    return ""
