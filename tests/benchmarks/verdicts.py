"""How often `compare` is right, beside mgcv."""

import numpy as np
from scipy.special import ndtr

from benchmarks.in_r import mgcv
from benchmarks.timing import header, row
from gp_report import compare
from gp_report.analysis.interaction import LEVEL, interaction_p_value
from gp_report.assignment.simulation import NOISE_SD, Surface, simulate
from gp_report.fitting.fits import fit_gps

METHODS = "GCV.Cp", "REML"  # mgcv's default, and the one its author recommends


def against_mgcv(count=200):
    x_test = np.random.default_rng(0).random((1000, 2))
    flagged = [f"Flagged: {name}" for name in ("ours", *METHODS)]
    header("Amplitude", *flagged, *(f"Our error ÷ {method}'s" for method in METHODS))
    for amplitude in 0, 0.1, 0.2, 0.4, 1:
        drawn = [simulate(1000 + seed, amplitude) for seed in range(count)]
        truths = np.array([truth(x_test) for _, _, truth in drawn])
        results = [compare(x, y) for x, y, _ in drawn]
        error = np.mean(([result.predict(x_test) for result in results] - truths) ** 2)
        rates, ratios = [np.mean([result.interaction for result in results])], []
        for method in METHODS:
            _, p_values, predictions = mgcv([table[:2] for table in drawn], x_test, method)
            rates.append(np.mean(p_values < 0.05))
            ratios.append(error / np.mean((predictions - truths) ** 2))
        row(amplitude, *(f"{rate:.1%}" for rate in rates), *(f"{ratio:.2f}" for ratio in ratios))


def additive_table(kind, seed):
    rng = np.random.default_rng([seed, *kind.encode()])
    n = 40 if "40 cases" in kind else 2000 if "2,000 cases" in kind else 250
    p = 5 if "five inputs" in kind else 2
    z, noise = rng.normal(size=(n, p)), rng.normal(size=n)
    if "correlated" in kind:
        z[:, 1] = 0.8 * z[:, 0] + 0.6 * z[:, 1]
    x = np.exp(z) / 6 if "skewed" in kind else ndtr(z)
    if "five values" in kind:
        x[:, 0] = np.round(4 * x[:, 0]) / 4
    parts = Surface.draw(rng, seed, 0, p).waves(x)
    if "unequal" in kind:
        parts *= [5, 0.3]
    if "kink" in kind:
        parts[:, 0] = 4 * np.abs(x[:, 0] - 0.35)
    if "heavy" in kind:
        noise = rng.standard_t(3, n)
    if "grows" in kind:
        noise *= 0.3 + x.sum(1)
    return x, parts.sum(1) + NOISE_SD * noise


def false_alarms(count=400):
    header("Additive table", "Flagged: ours", "Flagged: REML")
    for kind in (
        "unequal amplitudes",
        "a kink",
        "correlated inputs",
        "heavy-tailed noise",
        "40 cases",
        "five inputs",
        "skewed inputs",
        "an input with five values",
        "noise that grows with the inputs",
        "2,000 cases, a kink, correlated inputs",
    ):
        tables = [additive_table(kind, seed) for seed in range(count)]
        # The verdict needs only the first of compare's fits.
        ours = np.mean([interaction_p_value(next(fit_gps(*table))) < LEVEL for table in tables])
        theirs = None if "five" in kind else np.mean(mgcv(tables, [[0, 0]], "REML")[1] < 0.05)
        row(kind, f"{ours:.1%}", "" if theirs is None else f"{theirs:.1%}")


def main():
    against_mgcv()
    false_alarms()
