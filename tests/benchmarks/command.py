"""The whole command, from its start to the written page, beside cross-validating CatBoost."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.public_tables import TUNED_ON, load
from benchmarks.table_peers import catboost
from benchmarks.timing import header, pretty, row
from recipes import planted_pairs

TABLES = {
    "datasets/LifeCycleSavings": "sr ~ .",
    "ISLR/Wage": TUNED_ON["ISLR/Wage"],
    "AER/CPS1988": "wage ~ .",
    "ggplot2/diamonds": TUNED_ON["ggplot2/diamonds"],
}


def ours(x, y):
    """Its seconds, and its held-out MSE."""
    with TemporaryDirectory() as folder:
        x.assign(response=y).to_csv(path := Path(folder, "table.csv"), index=False)
        command = Path(sys.executable).with_name("gp-report"), path, "--out", folder
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        return seconds, pd.read_csv(Path(folder, "results.csv")).mse.iloc[-1]


def theirs(x, y):
    """The same, not counting its start or the reading of a file."""
    x = x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))
    folds, total, squares = np.random.default_rng(0).permutation(len(y)) % 5, 0, []
    for held in (folds == fold for fold in range(5)):
        seconds, means = catboost(x[~held], y[~held], x[held])
        total += seconds
        squares.extend((y[held] - means) ** 2)
    return total, np.mean(squares)


def main():
    header(
        "Table", "Rows × inputs", "The command", "CatBoost, 5 folds", "Speed-up", "Our MSE ÷ its"
    )
    tables = {name: load(name, formula) for name, formula in TABLES.items()}
    for name, (x, y) in (
        tables | {"simulated, all numbers": planted_pairs(0, n=25_000, p=10)}
    ).items():
        (mine, error), (peers, peers_error) = ours(x, y), theirs(x, y)
        ratios = f"{peers / mine:.2g}×", f"{error / peers_error:.2f}"
        row(name, "{:,} × {}".format(*x.shape), pretty(mine), pretty(peers), *ratios)
