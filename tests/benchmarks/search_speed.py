"""One whole search, in six other libraries and in ours."""

import tracemalloc
from collections import Counter
from functools import partial
from operator import call

import numpy as np

from benchmarks.peer_environment import call_there
from benchmarks.peers import BUDGET, PEERS, libkriging, timed_search
from benchmarks.timing import header, pretty, race, row, seconds
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, non_additive_cov
from gp_report import accelerated
from gp_report.assignment.accelerated.basis import basis_at, products_at
from references import sample

START = np.ones(4)
SIZES = {100: (5, 3), 250: (5, 3), 1000: (2, 2)}  # tables, rounds
WITHOUT_WHEELS = {"GPy", "george"}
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
            run = call_there if peer in WITHOUT_WHEELS else call
            work[peer] = partial(run, timed_search, build, x, y, name == "additive", START)
        if name == "non-additive":
            work["libKriging"] = partial(call_there, libkriging, x, y)
        work["plain"] = partial(seconds, partial(ours, x, y, covf), BUDGET)
        work["accelerated"] = partial(seconds, partial(ours, x, y, accelerated(covf)), BUDGET)
        times, found = race(work, rounds)
        reached = {k: v if k in PEERS else gp_log_prob(x, y, covf, v) for k, v in found.items()}
        for library, log_prob in reached.items():
            if abs(log_prob - reached["plain"]) > (0.5 if library == "libKriging" else 0.01):
                raise SystemExit(f"different optima at {n} cases, {name}: {reached}")
        totals.update({library: time / tables for library, time in times.items()})
    return totals


def many_cases():
    header("Cases", "Model", "accelerated", "peak array memory")
    for n in 3000, 10_000, 30_000, 100_000:
        for name, covf in MODELS.items():
            x, y = sample(n, interaction=name == "non-additive", seed=100)
            time, _ = seconds(lambda x=x, y=y, covf=covf: ours(x, y, accelerated(covf)))
            tracemalloc.start()
            ours(x, y, accelerated(covf))
            row(f"{n:,}", name, pretty(time), f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
            tracemalloc.stop()


def main(sizes=SIZES):
    libraries = [*PEERS, "libKriging"]
    header("Cases", "Model", *libraries, "plain", "accelerated")
    for n in sizes:
        for name in MODELS:
            times = against_peers(n, name, *SIZES[n])
            theirs = [times[library] for library in libraries if library in times]
            plain, fast = (
                f"{pretty(times[route])} ({min(theirs) / times[route]:.1f}×)"
                for route in ("plain", "accelerated")
            )
            cells = [pretty(times[peer]) if peer in times else "absent" for peer in libraries]
            if name == "additive":
                cells[-1] = ""  # libKriging has no such covariance
            row(f"{n:,}", name, *cells, plain, fast)
    many_cases()
