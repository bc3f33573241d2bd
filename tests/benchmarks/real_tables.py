"""`compare` on public tables and on very large ones, beside what an analyst would otherwise use."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy.stats import gmean

from benchmarks.peer_errors import peer_errors
from benchmarks.public_tables import CHECKED_ON, TUNED_ON, folds, load
from benchmarks.table_peers import PEERS, ebm
from benchmarks.timing import header, pretty, row
from gp_report import compare
from recipes import planted_pairs


def ours(x, y, x_test):
    start = time.perf_counter()
    result = compare(x, y)
    means, _ = result.predict(x_test), result.verdict
    return time.perf_counter() - start, means, result


def our_error(name, formula):
    """The test MSE, and whether each interval held its row."""
    errors, covered = [], []
    for x, y, x_test, truth in folds(name, formula):
        result = compare(x, y)
        low, high = result.interval(x_test).T
        errors.extend((truth - result.predict(x_test)) ** 2)
        covered.extend((low <= truth) & (truth <= high))
    return np.mean(errors), np.mean(covered)


def against_peers(title, tables):
    header(title, "Rows × inputs", "Ours", *PEERS, "Covered")
    ratios = []
    for name, formula in tables.items():
        (error, covered), theirs = our_error(name, formula), peer_errors(name, formula)
        ratios.append(np.array([error, *theirs]) / np.nanmin(theirs))
        shape = "{:,} × {}".format(*load(name, formula)[0].shape)
        row(name, shape, *_cells(ratios[-1]), f"{covered:.1%}")
    row("Median", "", *_cells(np.median(ratios, axis=0)), "")
    row("Worst", "", *_cells(np.max(ratios, axis=0)), "")


def _cells(ratios):
    return ("absent" if np.isnan(ratio) else f"{ratio:.2f}" for ratio in ratios)


def against_ebm():
    """On the first fold of each table."""
    header("Not tuned on", "Our time", "EBM's", "Speed-up")
    speed_ups = []
    for name, formula in CHECKED_ON.items():
        *fold, _ = next(folds(name, formula))
        mine, theirs = ours(*fold)[0], ebm(*fold)[0]
        speed_ups.append(theirs / mine)
        row(name, pretty(mine), pretty(theirs), f"{speed_ups[-1]:.0f}×")
    row("Geometric mean", "", "", f"{gmean(speed_ups):.0f}×")


def large_table(n):
    x, y = planted_pairs(0, n=n, p=10)
    seconds, _, result = ours(x, y, x[:1000])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    found = result.pairs[result.pairs.interacts]
    used, names = result.study.findings.model.posterior.n, ", ".join(found["first"] + found.second)
    return f"{n:,}", f"{used:,.0f}", pretty(seconds), f"{peak:.2f} GB", names


def large_tables():
    header("Rows of 10 inputs", "Rows used", "Time", "Peak memory", "Pairs found (planted: be)")
    for n in 25_000, 250_000:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            row(*fresh.submit(large_table, n).result())


def main():
    large_tables()
    against_ebm()
    against_peers("Tuned on", TUNED_ON)
    against_peers("Not tuned on", CHECKED_ON)
