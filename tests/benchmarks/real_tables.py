"""`compare` on public tables and on very large ones, beside what an analyst would otherwise use."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy.stats import gmean

from benchmarks.public_tables import CHECKED_ON, TUNED_ON, load, splits, with_categories
from benchmarks.table_peers import PEERS
from benchmarks.timing import header, pretty, row
from gp_report import compare
from recipes import planted_pairs


def ours(x, y, x_test):
    start = time.perf_counter()
    result = compare(x, y)
    means, _ = result.predict(x_test), result.verdict
    return time.perf_counter() - start, means, result


def one_table(name, formula):
    """Each model's test MSE and mean seconds, and whether each interval held its row."""
    x, y = load(name, formula)
    x, covered = with_categories(x), []
    errors, times = ({model: [] for model in ["ours", *PEERS]} for _ in range(2))
    for train, test in splits(len(y)):
        truth = y.to_numpy()[test]
        for model, fit in ({"ours": ours} | PEERS).items():
            seconds, means, *result = fit(x.iloc[train], y.iloc[train], x.iloc[test])
            errors[model].extend((truth - means) ** 2)
            times[model].append(seconds)
            if result:
                low, high = result[0].interval(x.iloc[test]).T
                covered.extend((low <= truth) & (truth <= high))
    return *({k: np.mean(v) for k, v in both.items()} for both in (errors, times)), covered


def against_peers(title, tables):
    header(title, "Rows × inputs", "Ours", *PEERS, "Our time", "EBM's", "Speed-up", "Covered")
    ratios, speed_ups, covered = [], [], []
    for name, formula in tables.items():
        errors, times, inside = one_table(name, formula)
        best = min(errors[peer] for peer in PEERS)
        ratios.append([error / best for error in errors.values()])
        speed_ups.append(times["EBM"] / times["ours"])
        covered += inside
        shape = "{:,} × {}".format(*load(name, formula)[0].shape)
        timing = pretty(times["ours"]), pretty(times["EBM"]), f"{speed_ups[-1]:.0f}×"
        row(name, shape, *(f"{r:.2f}" for r in ratios[-1]), *timing, f"{np.mean(inside):.1%}")
    means = (f"{ratio:.3f}" for ratio in gmean(np.maximum(ratios, 0.5)))
    row("All", "", *means, "", "", f"{gmean(speed_ups):.0f}×", f"{np.mean(covered):.1%}")


def large_table(n):
    x, y = planted_pairs(0, n=n, p=10)
    seconds, _, result = ours(x, y, x[:1000])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    found = result.pairs[result.pairs.interacts]
    used = result.chosen.main.posterior.n
    return (
        f"{n:,}",
        f"{used:,}",
        pretty(seconds),
        f"{peak:.2f} GB",
        ", ".join(found["first"] + found.second),
    )


def large_tables():
    header("Rows of 10 inputs", "Rows used", "Time", "Peak memory", "Pairs found (planted: be)")
    for n in 25_000, 250_000:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            row(*fresh.submit(large_table, n).result())


def main():
    large_tables()
    against_peers("Tuned on", TUNED_ON)
    against_peers("Not tuned on", CHECKED_ON)
