"""The assignment's datasets, their grids, and the ethanol measurements."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from gp_helpers import Array, as_cases
from gp_report_data import generate

from ...display.plane import Plane
from ...reading.tables import read_table

DATA = Path(str(files("gp_report_data")))
ETHANOL = DATA / "ethanol.csv"
INPUTS = ["x1", "x2"]


@dataclass(frozen=True)
class Dataset:
    number: int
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
    def interaction_variance(self) -> float:
        """Over the grid, of what is left of the true function after its two averages."""
        assert self.truth
        truth = self.plane.image(self.truth(self.plane.points))
        return float((truth - truth.mean(0) - truth.mean(1)[:, None]).var())


def load_dataset(number: int, folder: Path = DATA) -> Dataset:
    """Dataset 1 or 2. Its true function comes too, if the files are still the generator's."""
    drawn, own = generate.draw(number), folder / f"dataset{number}"
    train, test = (_numbers(own / f"{part}.csv", 3) for part in drawn)
    ours = all(
        table.shape == expected.shape and np.allclose(table, expected, atol=2e-5)
        for table, expected in zip((train, test), drawn.values(), strict=True)
    )
    given = next((path for path in (own / "grid.csv", folder / "grid.csv") if path.exists()), None)
    return Dataset(
        number,
        *as_cases(train[:, :2], train[:, 2]),
        *as_cases(test[:, :2], test[:, 2]),
        plane=_grid(given) if given else Plane.through(np.r_[train, test][:, :2], INPUTS),
        truth=generate.TRUTHS[number] if ours else None,
    )


def _grid(path: Path) -> Plane:
    points = np.unique(_numbers(path, 2)[:, ::-1], axis=0)[:, ::-1]
    if np.prod([len(np.unique(column)) for column in points.T]) != len(points):
        raise ValueError(f"{path} must hold every combination of its x1 and x2 values")
    return Plane(points, (0, 1), INPUTS)


def _numbers(path: Path, width: int) -> Array:
    table = read_table(path).select_dtypes("number")
    if table.shape[1] != width:
        raise ValueError(f"{path} must have {width} numeric columns, not {table.shape[1]}")
    return table.to_numpy()
