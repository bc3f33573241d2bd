"""Everything else that users call, beside whatever they would otherwise use."""

import io
import itertools
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from benchmarks.in_r import mgcv, rscript
from benchmarks.timing import header, pretty, row, seconds
from gp_helpers import gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import Explorer, accelerated, compare, read_table
from gp_report.assignment.article.datasets import ETHANOL
from gp_report.assignment.fitting.spline import Spline
from gp_report.display.plane import Plane
from gp_report.site.running import ASSIGNMENT, read_notebook, run_packaged
from references import sample, sklearn_gp

H = np.array([0.3, 1.2, 0.4, 0.5])
GRID = Plane.through(np.eye(2), ["x1", "x2"])


def line(task, ours, peer="", theirs=None):
    """`ours` and `theirs` are work to time, or seconds."""
    ours, theirs = (seconds(work)[0] if callable(work) else work for work in (ours, theirs))
    versus = [f"{peer}, {pretty(theirs)}", f"{theirs / ours:.3g}×"] if peer else ["", ""]
    row(task, pretty(ours), *versus)


def log_prob(task, n, hypers, covf=non_additive_cov):
    x, y = sample(n, len(hypers) - 2, seed=7)
    theirs = sklearn_gp(False, hypers)
    task = f"`gp_log_prob`, {n:,} cases, {task}"
    line(task, lambda: gp_log_prob(x, y, covf, hypers), "scikit-learn", lambda: theirs.fit(x, y))


def predict(task, x_test, covf):
    x, y = sample(250, seed=7)

    def theirs():
        model = sklearn_gp(False, H).fit(x, y)
        return [model.predict(block) for block in np.array_split(x_test, 1 + len(x_test) // 10_000)]

    task = f"`gp_predict`, 250 cases, {task}"
    line(task, lambda: gp_predict(x, y, x_test, covf, H), "scikit-learn", theirs)


def plain_function():
    def covf(a, b, h):
        return 100 + h[1] ** 2 * np.exp(-np.sum(((a - b) / h[2:]) ** 2))

    x, y = sample(100, interaction=1, seed=7)
    ((r_time, r_log_prob),) = rscript("pairwise.R", [pd.DataFrame(np.c_[x, y])])
    time, hypers = seconds(lambda: gp_find_hypers(x, y, covf, np.ones(4)))
    assert gp_log_prob(x, y, covf, hypers) > r_log_prob - 0.01
    line("`gp_find_hypers`, 100 cases, a plain function", time, "R's nlm", r_time)


def slider(n):
    x, y = sample(n, interaction=1, seed=7)
    sliders = [panel.sliders[2] for panel in Explorer(x, y).panels]
    factors = itertools.cycle([0.9] * 5 + [1 / 0.9] * 5)

    def move(control):
        control.value *= next(factors)

    def stock():
        figure = Figure((8.6, 3.6), dpi=134)  # as many pixels as ours
        for additive, axes in zip((True, False), figure.subplots(1, 2), strict=True):
            means = GRID.image(sklearn_gp(additive, H).fit(x, y).predict(GRID.points))
            figure.colorbar(axes.contourf(GRID.across, GRID.up, means, 14))
            axes.scatter(*x.T, s=6, c="black")
        figure.savefig(io.BytesIO(), format="png")

    slower = max(seconds(lambda control=control: move(control))[0] for control in sliders)
    peer = ("scikit-learn and a new figure", stock) if n <= 2500 else ()
    line(f"A slider move, {n:,} cases, the slower model", slower, *peer)


def tables(n):
    x, y = sample(n, interaction=0.3, seed=7)
    theirs = mgcv([(x, y)] * 3, x[:1], "REML")[0].min()
    line(f"`compare`, {n:,} rows: the verdict", lambda: compare(x, y).verdict, "mgcv", theirs)
    line("… and cross-validated `.table`", lambda: compare(x, y).table, "6 × mgcv", 6 * theirs)


def files(folder):
    rng, path, n = np.random.default_rng(7), Path(folder, "table.csv"), 250_000
    numbers = pd.DataFrame(np.column_stack(sample(n, 5, seed=7)), columns=list("abcdey"))
    mixed = numbers.assign(site=rng.choice(["north", "south"], n), count=rng.poisson(20, n))
    dated = mixed.assign(day=rng.integers(0, 999, n).astype("M8[D]"))
    for kind, table in {
        "250 rows of numbers": numbers[:250],
        "250,000 rows of numbers": numbers,
        "… with text and counts": mixed,
        "… and dates and gaps": dated.mask(rng.random(dated.shape) < 0.05),
    }.items():
        table.to_csv(path, index=False)
        theirs = partial(pd.read_csv, path, parse_dates=["day"] if "day" in table else None)
        line(
            kind if "…" in kind else f"`read_table`, {kind}",
            partial(read_table, path),
            "pandas",
            theirs,
        )


def run(*command):
    return lambda: subprocess.run(command, check=True, capture_output=True)


def commands(folder):
    theirs = run(sys.executable, "-c", "import sklearn.gaussian_process")
    for names in "import gp_helpers", "from gp_report import compare":
        line(f"`{names}`", run(sys.executable, "-c", names), "scikit-learn's", theirs)
    for name in ASSIGNMENT:
        line(
            f"The `{name}` notebook",
            lambda n=name: run_packaged(read_notebook(n), n, exporting=False),
        )
    command = Path(sys.executable).with_name("gp-report"), "--out", Path(folder, "report")
    line("`gp-report`", run(*command))
    line("`gp-report` on ethanol", run(*command, ETHANOL))
    pd.DataFrame(np.column_stack(sample(25_000, 2, 0.3))).to_csv(large := Path(folder, "large.csv"))
    line("`gp-report` on 25,000 rows", run(*command, large))


def main():
    header("Task", "Ours", "Peer", "Speed-up")
    log_prob("2 inputs", 250, H)
    for p in 1, 5, 10:
        log_prob(f"{p} input{'s' * (p > 1)}", 2000, np.r_[H[:2], np.full(p, 0.7)])
    log_prob("ρ = 0.01, accelerated", 2000, np.r_[H[:2], 0.01, 0.01], accelerated(non_additive_cov))
    predict("the grid", GRID.points, non_additive_cov)
    predict("a million rows", sample(10**6)[0], non_additive_cov)
    plain_function()
    for n in 250, 100_000:
        cases = sample(n, seed=7)
        line(f"The spline, {n:,} cases", lambda c=cases: Spline(*c))
    for n in 250, 25_000:
        slider(n)
    for n in 250, 2500, 25_000:
        tables(n)
    for n, p in (250, 10), (2500, 5):
        cases = sample(n, p, 0.3, seed=7)
        line(f"`compare`, {n:,} rows, {p} inputs: the verdict", lambda c=cases: compare(*c).verdict)
    with TemporaryDirectory() as folder:
        files(folder)
        commands(folder)
