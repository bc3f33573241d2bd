"""Is a large table's leave-one-out error honest? Five fits each predict an unseen fifth too."""

import numpy as np

from benchmarks.public_tables import CHECKED_ON, TUNED_ON, load
from benchmarks.timing import header, row
from gp_report import compare
from recipes import uniform

NAMES = "ISLR/Wage", "carData/SLID", "robustbase/NOxEmissions"
TABLES = {name: (TUNED_ON | CHECKED_ON)[name] for name in NAMES} | {"AER/CPS1988": "wage ~ ."}


def errors(x, y, is_unseen):
    result = compare(x[~is_unseen], y[~is_unseen])
    claimed = np.mean((result.held_out.observed - result.held_out.predicted) ** 2)
    return (
        claimed,
        np.mean((y[is_unseen] - result.predict(x[is_unseen])) ** 2),
        result.leaves_one_out,
    )


def main():
    header("Table", "Rows", "Fits that leave one out", "Their MSE ÷ that on unseen rows")
    tables = {name: load(name, formula) for name, formula in TABLES.items()}
    tables["pure noise, 10 inputs"] = uniform(0, 3000, 10)[1::2]
    for name, (x, y) in tables.items():
        folds = np.random.default_rng(0).permutation(len(y)) % 5
        claimed, actual, quick = np.sum([errors(x, y, folds == fold) for fold in range(5)], axis=0)
        row(name, f"{len(y):,}", f"{quick:.0f}", f"{claimed / actual:.3f}")
