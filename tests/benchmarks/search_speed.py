"""One whole search, in four other libraries and in ours."""

import tracemalloc
from collections import Counter
from functools import partial

import numpy as np
from scipy.linalg import lapack

from benchmarks.peers import PEERS, search
from benchmarks.timing import header, pretty, race, row, seconds
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, non_additive_cov
from gp_report import accelerated
from gp_report.basis import basis_at, products_at
from references import sample

START = np.ones(4)
SIZES = {100: (5, 3), 250: (5, 3), 1000: (2, 2), 3000: (1, 1)}  # tables, rounds
MODELS = {"additive": additive_cov, "non-additive": non_additive_cov}


def ours(x, y, covf):
    basis_at.cache_clear()  # no credit for an earlier run's work
    products_at.cache_clear()
    return gp_find_hypers(x, y, covf, START)


def against_peers(n, name, tables, rounds):
    """Each library's mean seconds over several tables, having checked that they all agree."""
    covf, totals = MODELS[name], Counter()
    for seed in range(tables):
        x, y = sample(n, interaction=name == "non-additive", seed=100 + seed)
        work = {}
        for peer, build in PEERS.items():
            objective = build(x, y, name == "additive")
            objective(np.log(START))  # compile
            work[peer] = partial(search, objective, START)
        work["plain"] = partial(ours, x, y, covf)
        work["accelerated"] = partial(ours, x, y, accelerated(covf))
        times, found = race(work, rounds)
        reached = [v if k in PEERS else gp_log_prob(x, y, covf, v) for k, v in found.items()]
        if np.ptp(reached) > 0.01:
            raise SystemExit(f"different optima at {n} cases, {name}: {found}")
        totals.update({library: time / tables for library, time in times.items()})
    return totals


def step_against_lapack(n=3000):
    x, y = sample(n)
    C = np.asfortranarray(additive_cov.matrix(x, x, START) + np.eye(n))
    work = {"bare": lambda: lapack.dpotri(lapack.dpotrf(C, clean=False)[0], overwrite_c=True)}
    for name, covf in MODELS.items():
        posterior_at = covf.given(x, y)
        work[name] = lambda at=posterior_at: at(START).gradient
    times, _ = race(work, rounds=8)
    header(f"One step at {n:,} cases", "LAPACK alone", "plain", "ratio")
    for name in MODELS:
        row(name, pretty(times["bare"]), pretty(times[name]), f"{times[name] / times['bare']:.2f}")


def many_cases():
    header("Cases", "Model", "accelerated", "peak array memory")
    for n in 10_000, 30_000, 100_000:
        for name, covf in MODELS.items():
            x, y = sample(n, interaction=name == "non-additive", seed=100)
            time, _ = seconds(lambda x=x, y=y, covf=covf: ours(x, y, accelerated(covf)))
            tracemalloc.start()
            ours(x, y, accelerated(covf))
            row(f"{n:,}", name, pretty(time), f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
            tracemalloc.stop()


def main(sizes=SIZES):
    header("Cases", "Model", *PEERS, "plain", "accelerated")
    for n in sizes:
        for name in MODELS:
            times = against_peers(n, name, *SIZES[n])
            best = min(times[peer] for peer in PEERS)
            routes = [times["plain"], times["accelerated"]]
            cells = [f"{pretty(time)} ({best / time:.1f}×)" for time in routes]
            row(f"{n:,}", name, *(pretty(times[peer]) for peer in PEERS), *cells)
    step_against_lapack()
    many_cases()
