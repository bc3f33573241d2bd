"""The stand-ins for the course's two datasets. `python data/generate.py` rewrites their files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from gp_helpers import Array, additive_cov, gp_log_prob, non_additive_cov
from gp_report import best_hypers

HERE = Path(__file__).parent
SEEDS = 41
NOISE_SD = 0.3
CASES = {"train": 250, "test": 1000}


def additive_truth(x: Array) -> Array:
    """A slow arch in x1 plus a quick wave in x2."""
    return 2 * np.sin(2.5 * x[:, 0]) + 0.6 * np.sin(14 * x[:, 1])


def interacting_truth(x: Array) -> Array:
    """An additive part plus a wave whose crest runs along the diagonal."""
    return np.sin(3 * x[:, 0]) + x[:, 1] + np.cos(6 * (x[:, 0] - x[:, 1]))


TRUTHS: dict[int, Callable[[Array], Array]] = {1: additive_truth, 2: interacting_truth}


def seed_leads(number: int) -> Array:
    """For each seed, the non-additive GP's training log probability less the additive GP's."""
    return np.loadtxt(HERE / "seeds.csv", delimiter=",", skiprows=1)[:, number]


def draw(number: int, seed: int | None = None) -> dict[str, Array]:
    """Dataset 1 or 2's tables of x1, x2, y; by default from the seed with the median lead."""
    seed = int(np.argsort(seed_leads(number))[SEEDS // 2]) if seed is None else seed
    rng, tables = np.random.default_rng([seed, number]), {}
    for part, n in CASES.items():
        x = rng.random((n, 2)).round(5)
        y = TRUTHS[number](x) + rng.normal(0, NOISE_SD, n)
        tables[part] = np.column_stack([x, y.round(5)])
    return tables


def lead(number: int, seed: int) -> float:
    train = draw(number, seed)["train"]
    cases = train[:, :2], train[:, 2]
    additive, rival = (
        gp_log_prob(*cases, covf, best_hypers(*cases, covf))
        for covf in (additive_cov, non_additive_cov)
    )
    return rival - additive


def _save(path: Path, table: ArrayLike, header: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, table, fmt="%.6g", delimiter=",", header=header, comments="")


def write(folder: Path) -> None:
    for number in TRUTHS:
        for part, table in draw(number).items():
            _save(folder / f"dataset{number}" / f"{part}.csv", table, "x1,x2,y")


if __name__ == "__main__":
    leads = [[seed, *(round(lead(number, seed), 2) for number in TRUTHS)] for seed in range(SEEDS)]
    _save(HERE / "seeds.csv", leads, "seed,lead1,lead2")
    write(HERE)
