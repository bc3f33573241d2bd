"""One whole search, in four other libraries and in ours."""

import tracemalloc

import numpy as np
from scipy.linalg import lapack

from benchmarks.peers import PEERS, search
from benchmarks.timing import header, pretty, row, seconds
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, non_additive_cov
from gp_report import accelerated
from gp_report.basis import basis_at, products_at
from references import sample

START = np.ones(4)
MODELS = {"additive": additive_cov, "non-additive": non_additive_cov}


def ours(x, y, covf):
    basis_at.cache_clear()  # no credit for an earlier run's work
    products_at.cache_clear()
    return gp_find_hypers(x, y, covf, START)


def against_peers(n, name, tables):
    """Total seconds over several tables for each library, having checked that they agree."""
    covf, totals = MODELS[name], {}
    for seed in range(tables):
        x, y = sample(n, interaction=name == "non-additive", seed=100 + seed)
        reached = {}
        for peer, build in PEERS.items():
            objective = build(x, y, name == "additive")
            objective(np.log(START))  # compile
            time, reached[peer] = seconds(lambda f=objective: search(f, START), 0.3)
            totals[peer] = totals.get(peer, 0) + time / tables
        for route, cov in {"plain": covf, "accelerated": accelerated(covf)}.items():
            time, hypers = seconds(lambda x=x, y=y, cov=cov: ours(x, y, cov), 0.3)
            totals[route] = totals.get(route, 0) + time / tables
            reached[route] = gp_log_prob(x, y, covf, hypers)
        if np.ptp(list(reached.values())) > 0.01:
            raise SystemExit(f"different optima at {n} cases, {name}: {reached}")
    return totals


def step_against_lapack(n=3000):
    x, y = sample(n)
    C = np.asfortranarray(additive_cov.matrix(x, x, START) + np.eye(n))
    bare, _ = seconds(lambda: lapack.dpotri(lapack.dpotrf(C, clean=False)[0], overwrite_c=True), 4)
    header(f"One step at {n:,} cases", "LAPACK alone", "plain", "ratio")
    for name, covf in MODELS.items():
        posterior_at = covf.given(x, y)
        step, _ = seconds(lambda at=posterior_at: at(START).gradient(), 4)
        row(name, pretty(bare), pretty(step), f"{step / bare:.2f}")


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


def main(sizes=(100, 250, 1000, 3000)):
    header("Cases", "Model", *PEERS, "plain", "accelerated")
    for n in sizes:
        for name in MODELS:
            times = against_peers(n, name, tables=5 if n < 1000 else 3 if n < 3000 else 1)
            best = min(times[peer] for peer in PEERS)
            routes = [times["plain"], times["accelerated"]]
            cells = [f"{pretty(time)} ({best / time:.1f}×)" for time in routes]
            row(f"{n:,}", name, *(pretty(times[peer]) for peer in PEERS), *cells)
    step_against_lapack()
    many_cases()
