"""How often the 95% intervals of `.effects` and `.means` hold the truth."""

import numpy as np

from benchmarks.timing import header, row
from known_effects import KINDS, coverage


def main(tables=300):
    header("Tables", "Effects of a, by b", "Effects of b, by a", "Means")
    for kind in KINDS:
        shares = np.mean([coverage(kind, seed) for seed in range(tables)], axis=0)
        row(kind, *(f"{share:.1%}" for share in shares))
