"""Interactions of known place and strength in real tables, and the textbook's test for them.

A table keeps its inputs and its additive spline fit. Its residuals are shuffled, which leaves no
interaction, and one is then added that a test told its exact shape would see at 4.5 sigma.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.linalg import orth

from benchmarks.public_tables import load
from gp_report import compare

# "package/table": the formula, and how many rows are drawn.
TUNED_ON = {
    "datasets/mtcars": ("mpg ~ wt hp qsec", 32),
    "datasets/swiss": ("Fertility ~ Agriculture Education Catholic", 47),
    "carData/Duncan": ("prestige ~ income education", 45),
    "MASS/Cars93": ("Price ~ Horsepower Weight Origin", 93),
    "carData/UN98": ("lifeFemale ~ tfr GDPperCapita illiteracyFemale infantMortality", 120),
    "DAAG/ais": ("lbm ~ ht wt ssf sex", 150),
}
CHECKED_ON = {
    "carData/Anscombe": ("education ~ income young urban", 51),
    "MASS/cats": ("Hwt ~ Bwt Sex", 80),
    "datasets/airquality": ("Ozone ~ Solar.R Wind Temp", 111),
    "MASS/birthwt": ("bwt ~ age lwt smoke", 180),
    "ISLR/Hitters": ("Salary ~ Hits Years Walks League", 250),
    "AER/CASchools": ("read ~ income english lunch expenditure", 400),
}
SHAPES = "product", "ranks", "corner"
SIGMAS = 4.5
UNEVENNESS = 6  # the noise at the top of the fit, over that at the bottom
LEAST_NEW = 0.2  # the share of an interaction that the splines must be unable to mimic


def is_number(column):
    return pd.api.types.is_numeric_dtype(column)


def linear(column):
    return column.to_numpy(float)[:, None] if is_number(column) else contrasts(column)


def contrasts(column):
    return pd.get_dummies(column, dtype=float).to_numpy()[:, 1:]


def natural_spline(column, df):
    knots = np.unique(column.quantile(np.linspace(0.05, 0.95, df + 1))) if is_number(column) else []
    if len(knots) < 3:
        return linear(column)
    basis = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")
    inside = column.to_numpy(float).clip(knots[0], knots[-1])
    return basis(inside) + basis(inside, 1) * (column.to_numpy() - inside)[:, None]


def less_splines(x):
    """A function that takes the additive splines' fit from some columns; and their rank."""
    df = int(np.digitize(len(x), [0, 0, 60, 200]))
    Q = orth(np.hstack([np.ones((len(x), 1)), *(natural_spline(x[name], df) for name in x)]))
    return lambda values: values - Q @ (Q.T @ values), Q.shape[1]


def side(column, shape, rng):
    if not is_number(column):
        values = 1.0 * (column == rng.choice(column.unique()))
    elif shape == "corner":
        values = np.maximum(rng.choice([-1, 1]) * (column - column.median()), 0)
    else:
        values = column.rank() if shape == "ranks" else column
    return (values - values.mean()).to_numpy()


def planted(name, seed, shape=None, uneven=False):
    """x, y and the pair; or with no shape, an additive table and None."""
    formula, n = (TUNED_ON | CHECKED_ON)[name]
    (x, y), rng = load(name, formula), np.random.default_rng([seed, *name.encode()])
    rows = rng.choice(len(y), n, replace=False)
    x, y = x.iloc[rows].reset_index(drop=True), y.to_numpy()[rows]
    residual, _ = less_splines(x)
    fit, noise = y - residual(y), rng.permutation(residual(y))
    if uneven:
        noise *= UNEVENNESS ** (stats.rankdata(fit) / n - 0.5)
    while shape is not None:
        pair = rng.choice(list(x), 2, replace=False)
        term = np.prod([side(x[name], shape, rng) for name in pair], axis=0)
        if (new := residual(term).std()) > LEAST_NEW * term.std() > 0:
            return x, fit + noise + SIGMAS * noise.std() / np.sqrt(n) * term / new, {*pair}
    return x, fit + noise, None


def textbook_pairs(x, y):
    """Those whose product passes an F test beside the splines, with Bonferroni's adjustment."""
    (residual, rank), pairs, found = less_splines(x), list(combinations(x, 2)), []
    errors = residual(y)
    for first, second in pairs:
        a, b = (linear(x[name]) - linear(x[name]).mean(0) for name in (first, second))
        new = orth(residual((a[:, :, None] * b[:, None]).reshape(len(y), -1)))
        k, explained = new.shape[1], np.sum((errors @ new) ** 2)
        df = len(y) - rank - k
        if stats.f.sf(explained / k * df / (errors @ errors - explained), k, df) < 0.05 / len(
            pairs
        ):
            found.append({first, second})
    return found


def our_pairs(x, y):
    found = compare(x, y).pairs.query("interacts")
    return [{*pair} for pair in zip(found["first"], found.second, strict=True)]


def rate(test, tables, shape, uneven, seeds=30):
    drawn = (planted(name, seed, shape, uneven) for name in tables for seed in range(seeds))
    return np.mean([pair in test(x, y) if pair else bool(test(x, y)) for x, y, pair in drawn])
