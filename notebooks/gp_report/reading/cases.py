"""A user's table -> the cases to fit, with a note of everything that was left out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gp_helpers import Array

from ..display.numerals import counted, exact, listed
from .copies import originals
from .frames import as_frame, as_labels, one_column, places, require, typed
from .missing import Missing, blanked, codes_among
from .roles import is_same, role_columns, role_values
from .usable import ROLES, why_no_input
from .variables import Column, as_responses, as_target, may_be_coded

MAX_ROWS, MAX_INPUTS = 1_000_000, 50
MOST_NAMED = 5


@dataclass(frozen=True)
class Cases:
    """The rows that have a response, and how to read other rows in the same way."""

    x: Array  # NaN where a number is missing
    y: Array
    roles: dict[str, Array]  # each row's group, time, weights and exposure, where they are given
    index: pd.Index  # what the user's table calls each row
    originals: NDArray[np.intp]  # a number that a row shares only with its copies
    columns: list[Column]
    target: Column
    notes: list[str]
    offered: list[str]  # every column of the table, used or not
    named: bool  # whether the names are the user's
    role_names: dict[str, str]  # of the roles that are columns of the table
    missing: Missing | None  # the user's own codes

    @classmethod
    def of(
        cls,
        x: Any,
        y: Any,
        group: Any = None,
        keep: Collection[str] = (),
        missing: Missing | None = None,
        **roles: Any,
    ) -> Cases:
        frame, named = as_frame(x, "x")
        if len(frame) > MAX_ROWS:
            raise ValueError(f"{len(frame):,} rows is over the limit of {MAX_ROWS:,}")
        keep = [keep] if isinstance(keep, str) else list(keep)
        require(keep, frame.columns, "x")
        notes, keep = list(frame.attrs.get("notes", [])), keep + frame.attrs.get("keep", [])
        missing = (
            frame.attrs.get("missing") if missing is None else list(np.array(missing, object).flat)
        )
        response = typed(blanked(one_column(y, x, frame.index, "y"), missing, notes))
        given = role_columns(x, frame, roles | {"group": group})
        names = {
            role: str(column.name)
            for role, column in given.items()
            if column.name in frame and is_same(column, frame[column.name])
        }
        target = as_target(response)
        responses = as_responses(target, response)

        inputs, taken = {}, {names[role]: ROLES[role] for role in ROLES if role in names}
        for name in frame.columns.drop(frame.attrs.get("not_inputs", []), errors="ignore"):
            column = typed(blanked(frame[name], missing, notes))
            is_wanted = name in keep or frame.shape[1] == 1
            reason = taken.get(name) or why_no_input(
                column, responses, given.get("group"), is_wanted
            )
            if reason:
                notes.append(f"Left out {name}: {reason}")
            else:
                inputs[name] = Column.of(column), column
        if not inputs:
            raise ValueError(f"there is no input. {' '.join(notes)}")
        if len(inputs) > MAX_INPUTS:
            raise ValueError(f"{len(inputs)} inputs is over the limit of {MAX_INPUTS}: choose some")

        cases = cls(
            x=np.column_stack([column.values(cells) for column, cells in inputs.values()]),
            y=responses,
            roles={r: role_values(r, blanked(column, missing, [])) for r, column in given.items()},
            index=frame.index,
            originals=np.arange(len(frame)),
            columns=[column for column, _ in inputs.values()],
            target=target,
            notes=notes,
            offered=list(frame.columns),
            named=named,
            role_names=names,
            missing=missing,
        )
        cases = cases._without_codes()._with_a_response("row")._with_copies()._checked()
        notes += cases._remarks()
        return cases

    def subset(self, rows: np.ndarray) -> Cases:
        arrays = {name: getattr(self, name)[rows] for name in ("x", "y", "index", "originals")}
        return replace(self, roles={role: v[rows] for role, v in self.roles.items()}, **arrays)

    def _without_codes(self, beside: Cases | None = None) -> Cases:
        """Unless the user gave the codes, each column's are found from it and the one `beside`."""
        if self.missing is not None:
            return self
        table, columns = np.column_stack([self.x, self.y]), [*self.columns, self.target]
        pooled = np.vstack([table, np.column_stack([beside.x, beside.y])]) if beside else table
        for j, column in enumerate(columns):
            if column.is_number and (codes := codes_among(pooled[:, j])):
                columns[j] = replace(column, codes=tuple(codes))
                if len(rows := np.flatnonzero(np.isin(table[:, j], codes))):
                    table[rows, j] = np.nan
                    self.notes.append(_code_note(column, codes, self.index[rows]))
        *inputs, target = columns
        return replace(self, x=table[:, :-1], y=table[:, -1], columns=inputs, target=target)

    def _with_a_response(self, noun: str) -> Cases:
        """A response says nothing without its weight or its exposure."""
        sizes = {role: self.roles[role] for role in ("weights", "exposure") if role in self.roles}
        kept = np.ones(len(self.y), bool)
        for name, values in ({self.response: self.y} | sizes).items():
            if len(rows := np.flatnonzero(np.isnan(values) & kept)):
                kept[rows], count = False, counted(len(rows), noun)
                self.notes.append(f"Left out {count} with no {name}: {self.places(rows)}.")
        return self.subset(kept)

    def _with_copies(self) -> Cases:
        numbers = np.arange(len(self.y))
        if not pd.Index(self.y).is_unique:
            order, settings = self._sorted(numbers), np.column_stack([*self.roles.values(), self.x])
            numbers[order] = order[originals(settings[order], self.y[order])]
        if len(copies := np.flatnonzero(numbers != np.arange(len(numbers)))):
            self.notes.append(
                f"Whole rows repeat far more often than the rounding of {self.response} explains, "
                "so each counts once in the fit. (If they are separate cases, give each row once, "
                "with their number in weights=.) The copies are still scored: "
                f"{self.places(copies)}."
            )
        return replace(self, originals=numbers)

    def _checked(self) -> Cases:
        """A designed experiment repeats its settings, so it can do with fewer rows.

        Otherwise a line for each input must leave as many degrees of freedom as it takes.
        """
        used = self.subset(self.count)
        n, p = used.x.shape
        distinct = pd.DataFrame(used.x).nunique()
        measured = int((2 * distinct > n).sum())
        needed = max(4, p + 1, 10 * bool(measured), 2 * (measured + 1))
        if n < needed:
            raise ValueError(f"too few rows: {n} usable, and these inputs need {needed}")
        if np.ptp(used.y) == 0:
            raise ValueError(
                f"the response {self.response!r} is constant: there is nothing to explain"
            )
        if distinct.max() < 2:
            raise ValueError("no input varies in the rows that have a response")
        if "group" in self.roles and np.ptp(used.roles["group"]) == 0:
            raise ValueError("every row is in the same group")
        if len(rows := np.flatnonzero((self.roles.get("exposure") == 0) & (self.y != 0))):
            raise ValueError(
                f"{self.response} is not zero at {self.places(rows)}, which had no exposure"
            )
        return self

    def _remarks(self) -> Iterator[str]:
        each = list(zip(self.columns, self.x.T, strict=True))
        for column, values in [*each, (self.target, self.y)]:
            yield from column.notes(values)
        if len(rows := np.flatnonzero(np.isnan(self.x).any(1))):
            names = listed(column.name for column, values in each if np.isnan(values).any())
            yield (
                f"Kept {counted(len(rows), 'row')} with gaps in {names}. The fit averages over "
                "what each missing value could be."
            )
        if coded := [c.name for c, values in each if c.is_number and may_be_coded(values)]:
            yield (
                f"The few whole numbers in {listed(coded)} are taken as amounts. If they are codes "
                'for classes, declare that with .astype("category") (--categories).'
            )
        if self.target.is_number and "exposure" not in self.roles and may_be_coded(self.y):
            yield (
                f"The few whole numbers in {self.response} are taken as amounts. If they are codes "
                "for classes with no order, ask about one class at a time, as yes or no."
            )

    @property
    def are_originals(self) -> NDArray[np.bool_]:
        """One row among each set of copies."""
        return ~pd.Index(self.originals).duplicated()

    @property
    def are_informative(self) -> NDArray[np.bool_]:
        """Rows with no weight or no exposure say nothing."""
        ones = np.ones(len(self.y))
        return self.roles.get("weights", ones) * self.roles.get("exposure", ones) > 0

    @property
    def count(self) -> NDArray[np.bool_]:
        """Which rows the fit uses."""
        return self.are_originals & self.are_informative

    def _sorted(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """By what they hold. Only between identical rows do their labels decide."""
        labels = pd.factorize(self.index, sort=True)[0]
        keys = labels, self.y, *self.roles.values(), *self.x.T
        return rows[np.lexsort([key[rows] for key in keys])]

    def shuffled(self, among: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Those rows in a random order that depends only on what they hold, not on their places."""
        order = self._sorted(np.flatnonzero(among))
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
        return places(self.index[np.asarray(rows)])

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

    def inputs_of(self, x: Any, name: str, notes: list[str] | None = None) -> Array:
        """The inputs (m, p) among x's columns: by name if both tables have names, else by place."""
        frame, named = as_frame(x, name)
        if not (named and self.named):
            if frame.shape[1] not in (len(self.offered), len(self.inputs)):
                raise ValueError(f"{name} has {frame.shape[1]} columns, not {len(self.offered)}")
            frame.columns = self.offered if frame.shape[1] == len(self.offered) else self.inputs
        require(self.inputs, frame.columns, name)
        return np.column_stack([self._read(c, frame[c.name], notes) for c in self.columns])

    def _read(self, column: Column, cells: pd.Series, notes: list[str] | None) -> Array:
        """Another table's column, read as this one's was. Surprises go in `notes`."""
        cells = blanked(cells, self.missing, [] if notes is None else notes)
        values = replace(column, codes=()).values(cells)
        is_code = np.isin(values, column.codes)
        if notes is not None and is_code.any():
            notes.append(_code_note(column, np.unique(values[is_code]), cells.index[is_code]))
        is_new = (values < 0) & bool(column.levels)
        if notes is not None and is_new.any() and column is not self.target:
            new = [repr(level) for level in as_labels(cells[is_new]).unique()]
            more = [f"{len(new) - MOST_NAMED} more"] * (len(new) > MOST_NAMED)
            notes.append(
                f"The fit never saw {listed(new[:MOST_NAMED] + more)} in {column.name}, so the "
                f"average level stands in at {places(cells.index[is_new])}."
            )
        return np.where(is_code, np.nan, values)

    def test_cases(self, x: Any, y: Any) -> Cases:
        """The rows of a test table. Its notes say what was left out of it."""
        notes: list[str] = []
        inputs, index = self.inputs_of(x, "x_test", notes), as_frame(x, "x_test")[0].index
        response = self._read(self.target, one_column(y, x, index, "y_test"), notes)
        response[(response < 0) & bool(self.target.levels)] = np.nan
        roles = self.roles_of(x, "x_test")
        if "exposure" in self.roles.keys() - roles.keys():
            raise ValueError("x_test needs its own exposure: give it as a column of both tables")
        test = replace(self, x=inputs, y=response, roles=roles, notes=notes)
        test = replace(test, index=index, originals=np.arange(len(index)))
        test = test._without_codes(beside=self)
        notes[:] = (f"In the test table: {note}" for note in notes)
        test = test._with_a_response("test row")
        if len(test.y) < 2:
            raise ValueError("the test table needs at least two rows with a response")
        return test

    def roles_of(self, x: Any, name: str) -> dict[str, Array]:
        """Those roles whose columns another table has too."""
        frame = as_frame(x, name)[0]
        names = self.role_names.items()
        return {role: role_values(role, frame[name]) for role, name in names if name in frame}


def _code_note(column: Column, codes: Iterable[float], rows: pd.Index) -> str:
    return (
        f"Read {listed(map(exact, codes))} in {column.name} as a code for missing, at "
        f"{places(rows)}. To change the codes, give missing= (--missing)."
    )
