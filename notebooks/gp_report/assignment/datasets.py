"""The assignment's datasets, its grid, and the ethanol measurements."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from gp_helpers import Array, as_cases
from gp_report_data import generate

from ..reading.tables import read_table

DATA = Path(str(files("gp_report_data")))
ETHANOL = DATA / "ethanol.csv"


@dataclass(frozen=True)
class Dataset:
    name: str
    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array
    grid: Array  # (points, 2), with x1 changing fastest
    truth: Callable[[Array], Array] | None  # known only for the generator's own files


def load_dataset(number: int, folder: Path = DATA) -> Dataset:
    """Dataset 1 or 2. Its true function comes too, if the files are still the generator's."""
    drawn = generate.draw(number)
    train, test = (_numbers(folder / f"dataset{number}" / f"{part}.csv", 3) for part in drawn)
    ours = all(
        table.shape == expected.shape and np.allclose(table, expected, atol=2e-5)
        for table, expected in zip((train, test), drawn.values(), strict=True)
    )
    grid = _numbers(folder / "grid.csv", 2)
    if np.prod([len(np.unique(column)) for column in grid.T]) != len(np.unique(grid, axis=0)):
        raise ValueError("grid.csv must hold every combination of its x1 and x2 values")
    return Dataset(
        f"Dataset {number}",
        *as_cases(train[:, :2], train[:, 2]),
        *as_cases(test[:, :2], test[:, 2]),
        grid=np.unique(grid[:, ::-1], axis=0)[:, ::-1],
        truth=generate.TRUTHS[number] if ours else None,
    )


def _numbers(path: Path, width: int) -> Array:
    table = read_table(path).select_dtypes("number")
    if table.shape[1] != width:
        raise ValueError(f"{path} must have {width} numeric columns, not {table.shape[1]}")
    return table.to_numpy()
