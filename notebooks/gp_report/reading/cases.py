"""A user's table -> the cases to fit, with a note of everything that was left out."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gp_helpers import Array

from ..display.numerals import counted, exact, listed, spans
from .frames import BLANK, as_frame, one_column, require, typed
from .roles import is_same, role_columns, role_values
from .variables import Column, as_responses, as_target

MAX_ROWS, MAX_INPUTS = 1_000_000, 50
ROLES = {
    "group": "it names the groups.",
    "weights": "it holds the weights.",
    "exposure": "it holds the exposure.",
}
TO_KEEP = "To keep it, name it in keep= (or among the inputs, for a file)."


@dataclass(frozen=True)
class Cases:
    """Complete training cases, and how to read other rows in the same way."""

    x: Array
    y: Array
    roles: dict[str, Array]  # each row's group, time, weights and exposure, where they are given
    index: pd.Index  # what the user's table calls each row
    columns: list[Column]
    target: Column
    notes: list[str]
    offered: list[str]  # every column of the table, used or not
    named: bool  # whether the names are the user's
    role_names: dict[str, str]  # of the roles that are columns of the table

    @classmethod
    def of(
        cls, x: Any, y: Any, group: Any = None, keep: Collection[str] = (), **roles: Any
    ) -> Cases:
        frame, named = as_frame(x, "x")
        if len(frame) > MAX_ROWS:
            raise ValueError(f"{len(frame):,} rows is over the limit of {MAX_ROWS:,}")
        keep = [keep] if isinstance(keep, str) else list(keep)
        require(keep, frame.columns, "x")
        notes, keep = list(frame.attrs.get("notes", [])), keep + frame.attrs.get("keep", [])
        response = typed(one_column(y, len(frame), "y"))
        target, given = as_target(response), role_columns(frame, roles | {"group": group})
        names = {
            role: str(column.name)
            for role, column in given.items()
            if column.name in frame and is_same(column, frame[column.name])
        }

        inputs, taken = {}, {names[role]: ROLES[role] for role in ROLES if role in names}
        for name in frame.columns.drop(frame.attrs.get("not_inputs", []), errors="ignore"):
            column, is_wanted = typed(frame[name]), name in keep or frame.shape[1] == 1
            if reason := taken.get(name) or _unusable(column, given.get("group"), is_wanted):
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
        responses, offered = as_responses(target, response), list(frame.columns)
        roles = {role: role_values(role, column) for role, column in given.items()}
        cases = cls(
            values, responses, roles, frame.index, columns, target, notes, offered, named, names
        )
        return cases._complete("row")._checked()

    def subset(self, rows: np.ndarray) -> Cases:
        roles = {role: values[rows] for role, values in self.roles.items()}
        return replace(self, x=self.x[rows], y=self.y[rows], roles=roles, index=self.index[rows])

    def _complete(self, noun: str) -> Cases:
        missing = np.isnan(np.column_stack([self.x, self.y, *self.roles.values()])).any(1)
        if missing.any():
            count, places = counted(int(missing.sum()), noun), self.places(np.flatnonzero(missing))
            self.notes.append(f"Left out {count} with a missing value: {places}.")
        return self.subset(~missing)

    def _checked(self) -> Cases:
        """A designed experiment repeats its settings, so it can do with fewer rows."""
        used = self.subset(self.count)
        n, p = used.x.shape
        measured = sum(2 * len(np.unique(column)) > n for column in used.x[:200].T)
        needed = max(4, p + 1, 10 * bool(measured), 3 * measured)
        if n < needed:
            raise ValueError(f"too few rows: {n} usable, and these inputs need {needed}")
        if np.ptp(used.y) == 0:
            raise ValueError(
                f"the response {self.response!r} is constant: there is nothing to explain"
            )
        if not np.ptp(used.x, axis=0).any():
            raise ValueError("no input varies in the rows that are complete")
        if "group" in self.roles and np.ptp(used.roles["group"]) == 0:
            raise ValueError("every row is in the same group")
        if len(rows := np.flatnonzero((self.roles.get("exposure") == 0) & (self.y != 0))):
            raise ValueError(
                f"{self.response} is not zero at {self.places(rows)}, which had no exposure"
            )
        return self

    @property
    def count(self) -> NDArray[np.bool_]:
        """Which rows count: those with no weight or no exposure say nothing."""
        ones = np.ones(len(self.y))
        return self.roles.get("weights", ones) * self.roles.get("exposure", ones) > 0

    def shuffled(self) -> NDArray[np.intp]:
        """The rows in a random order that depends only on what they hold, not on their places."""
        order = np.lexsort([self.y, *self.roles.values(), *self.x.T])
        return order[np.random.default_rng(0).permutation(len(order))]

    @property
    def inputs(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def response(self) -> str:
        return self.target.name

    @property
    def outcome(self) -> str:
        """For a response of two outcomes, the one that counts as 1."""
        return f"{self.response} = {(self.target.levels or [exact(self.y.max())])[-1]}"

    def places(self, rows: Collection[int]) -> str:
        """Rows as their owner knows them: by line in a file, or by a table's index."""
        labels = self.index[list(rows)]
        if labels.dtype.kind in "iu":
            return spans(labels, "line" if labels.name == "line" else "row")
        more = [f"{len(labels) - 12:,} more"] * (len(labels) > 12)
        return f"row{'s' * (len(labels) > 1)} {listed([*map(str, labels[:12]), *more])}"

    def pairs_named(
        self, pairs: Collection[Collection[str]] | None
    ) -> list[tuple[int, ...]] | None:
        """The places, among the inputs, of each pair's two names."""
        if pairs is None:
            return None
        if not len(pairs) or any(isinstance(p, str) or not len(p) == len({*p}) == 2 for p in pairs):
            raise ValueError(f"each pair must name two inputs, as in [('a', 'b')], not {pairs}")
        require([str(name) for pair in pairs for name in pair], self.inputs, "the model")
        return sorted({tuple(sorted(self.inputs.index(str(name)) for name in p)) for p in pairs})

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
        roles = self.roles_of(x, "x_test")
        if "exposure" in self.roles.keys() - roles.keys():
            raise ValueError("x_test needs its own exposure: give it as a column of both tables")
        test = replace(self, x=inputs, y=responses, roles=roles, index=index, notes=[])
        test = test._complete("test row")
        if len(test.y) < 2:
            raise ValueError("the test table needs at least two complete rows")
        return test

    def roles_of(self, x: Any, name: str) -> dict[str, Array]:
        """Those roles whose columns another table has too."""
        frame = as_frame(x, name)[0]
        names = self.role_names.items()
        return {role: role_values(role, frame[name]) for role, name in names if name in frame}


def _unusable(column: pd.Series, group: pd.Series | None, wanted: bool) -> str:
    """Why a column is no input; empty if it is one."""
    n, distinct, is_text = len(column), column.nunique(), column.dtype.kind == "O"
    if distinct + (is_text and column.hasnans) < 2:
        return "it is empty or never varies. To keep it, add rows in which it differs."
    if group is not None and is_text and is_same(column, group):
        return ROLES["group"]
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
