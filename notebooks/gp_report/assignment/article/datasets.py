"""The assignment's datasets, their grids, and the ethanol measurements."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from gp_helpers import Array, as_cases
from gp_report_data import generate

from ...display.plane import Plane
from ...reading.tables import read_table
from ..fitting.scaling import Scaling
from ..fitting.units import fit_both

DATA = Path(str(files("gp_report_data")))
ETHANOL = DATA / "ethanol.csv"
NAMES = ["x1", "x2", "y"]  # for a file with no header


class Result(NamedTuple):
    hypers: Array
    log_prob: float
    mse: float


@dataclass(frozen=True)
class Dataset:
    """The cases are in the files' units."""

    number: int
    inputs: list[str]
    response: str
    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array
    plane: Plane  # the grid for contours
    truth: Callable[[Array], Array] | None  # known only for the generator's own files

    @property
    def name(self) -> str:
        return f"Dataset {self.number}"

    @property
    def train(self) -> tuple[pd.DataFrame, pd.Series]:
        """The training cases, with their names."""
        x = pd.DataFrame(self.x_train, columns=self.inputs)
        return x, pd.Series(self.y_train, name=self.response)

    @cached_property
    def scaling(self) -> Scaling:
        return fit_both(self.x_train, self.y_train)[0].scaling

    @property
    def for_fitting(self) -> tuple[Array, Array, Array, Array]:
        """x_train, y_train, x_test and y_test, standardised only if the model needs that."""
        x, y = self.scaling.x, self.scaling.y
        return x(self.x_train), y(self.y_train), x(self.x_test), y(self.y_test)

    def in_own_units(self, hypers: Array, log_prob: float, mse: float) -> Result:
        """What was found from `for_fitting`, in the files' units."""
        scale = self.scaling.y_scale
        return Result(
            hypers * self.scaling.units,
            log_prob - len(self.y_train) * np.log(scale),
            mse * scale**2,
        )

    @property
    def interaction_variance(self) -> float:
        """Over the grid, of what is left of the true function after its two averages."""
        assert self.truth
        truth = self.plane.image(self.truth(self.plane.points))
        return float((truth - truth.mean(0) - truth.mean(1)[:, None]).var())


def load_dataset(number: int, folder: Path = DATA) -> Dataset:
    """Dataset 1 or 2. Its true function comes too, if the files are still the generator's."""
    drawn, own = generate.draw(number), folder / f"dataset{number}"
    table = _table(own / "train.csv", width=3)
    if constant := [name for name in table if table[name].nunique() < 2]:
        raise ValueError(f"{own / 'train.csv'} has only one value of {constant[0]!r}")
    names = NAMES if _has_no_header(table) else list(table)
    train, test = table.to_numpy(float), _matching(own / "test.csv", names)
    ours = all(
        cases.shape == expected.shape and np.allclose(cases, expected, atol=2e-5)
        for cases, expected in zip((train, test), drawn.values(), strict=True)
    )
    *inputs, response = names
    given = next((path for path in (own / "grid.csv", folder / "grid.csv") if path.exists()), None)
    return Dataset(
        number,
        inputs,
        response,
        *as_cases(train[:, :2], train[:, 2]),
        *as_cases(test[:, :2], test[:, 2]),
        plane=_grid(given, inputs) if given else Plane.through(np.r_[train, test][:, :2], inputs),
        truth=generate.TRUTHS[number] if ours else None,
    )


def _grid(path: Path, inputs: list[str]) -> Plane:
    points = np.unique(_matching(path, inputs)[:, ::-1], axis=0)[:, ::-1]
    if np.prod([len(np.unique(column)) for column in points.T]) != len(points):
        raise ValueError(f"{path} must hold every combination of its two columns' values")
    return Plane(points, (0, 1), inputs)


def _matching(path: Path, names: list[str]) -> Array:
    """A column with one of these names goes to that place. The others keep their order."""
    table = _table(path, len(names))
    others = iter(name for name in table if name not in names)
    return table[[name if name in table else next(others) for name in names]].to_numpy(float)


def _table(path: Path, width: int) -> pd.DataFrame:
    table = read_table(path).select_dtypes("number")
    if table.shape[1] != width:
        raise ValueError(f"{path} must have {width} numeric columns, not {table.shape[1]}")
    if len(gaps := np.argwhere(~np.isfinite(table.to_numpy(float)))):
        row, column = gaps[0]
        raise ValueError(f"{path} has no number for {table.columns[column]!r} in case {row + 1}")
    return table


def _has_no_header(table: pd.DataFrame) -> bool:
    return list(table) == [f"V{j + 1}" for j in range(table.shape[1])]
