"""The stand-ins for the course's two datasets. `python data/generate.py` rewrites their files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from gp_helpers import Array

SEED = 414
NOISE_SD = 0.3
CASES = {"train": 250, "test": 1000}


def additive_truth(x: Array) -> Array:
    """A slow arch in x1 plus a quick wave in x2."""
    return 2 * np.sin(2.5 * x[:, 0]) + 0.6 * np.sin(14 * x[:, 1])


def interacting_truth(x: Array) -> Array:
    """An additive part plus a wave whose crest runs along the diagonal."""
    return np.sin(3 * x[:, 0]) + x[:, 1] + np.cos(6 * (x[:, 0] - x[:, 1]))


TRUTHS: dict[int, Callable[[Array], Array]] = {1: additive_truth, 2: interacting_truth}


def draw(number: int) -> dict[str, Array]:
    """The training and test tables of dataset 1 or 2, with columns x1, x2, y."""
    rng = np.random.default_rng([SEED, number])
    tables = {}
    for part, n in CASES.items():
        x = rng.random((n, 2)).round(5)
        y = TRUTHS[number](x) + rng.normal(0, NOISE_SD, n)
        tables[part] = np.column_stack([x, y.round(5)])
    return tables


def write(folder: Path) -> None:
    def save(path: Path, table: Array, header: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savetxt(path, table, fmt="%.6g", delimiter=",", header=header, comments="")

    for number in TRUTHS:
        for part, table in draw(number).items():
            save(folder / f"dataset{number}" / f"{part}.csv", table, "x1,x2,y")
    ticks = np.linspace(0, 1, 51)
    save(folder / "grid.csv", np.array([(a, b) for b in ticks for a in ticks]), "x1,x2")


if __name__ == "__main__":
    write(Path(__file__).parent)
