"""Simulated tables whose right answers are known, for tests and benchmarks alike."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit, ndtr

from gp_report import compare
from waves import NOISE_SD, Surface


def uniform(seed, n=250, p=2):
    """A generator, inputs a, b, ..., a function of the first two that adds up, and noise."""
    rng = np.random.default_rng([7, seed])
    x = pd.DataFrame(rng.random((n, p)), columns=list("abcdefghijkl"[:p]))
    return rng, x, np.sin(5 * x.a) + np.cos(4 * x.b), rng.normal(0, NOISE_SD, n)


def planted_pairs(seed, pairs=("be",), n=400, p=6):
    """A curve for each input, and for each pair a product of waves as large as the noise."""
    rng, x, _, noise = uniform(seed, n, p)
    y = Surface.draw(rng, seed, 0, p).waves(x.to_numpy()).sum(1) + noise
    for pair in pairs:
        waves = Surface.draw(rng, seed, 0).waves(x[list(pair)].to_numpy())
        product = (waves - waves.mean(0)).prod(1)
        y += NOISE_SD * product / product.std()
    return x, y


def with_gaps(seed, interaction=0.0, correlation=0.0, n=300, p=8):
    """Inputs of which a quarter of the cells are missing, at random."""
    rng = np.random.default_rng([8, seed])
    own, common = rng.normal(size=(n, p)), rng.normal(size=(n, 1))
    x = ndtr(np.sqrt(1 - correlation) * own + np.sqrt(correlation) * common)
    a, b = x.T[:2]
    y = np.sin(5 * a) + np.cos(4 * b) + interaction * (a - 0.5) * (b - 0.5)
    x[rng.random(x.shape) < 0.25] = np.nan
    return pd.DataFrame(x, columns=list("abcdefgh"[:p])), y + rng.normal(0, NOISE_SD, n)


def compare_additive(kind, seed):
    """The result for a table with no interaction."""
    if kind in WITH_KEYWORDS:
        x, y, keywords = WITH_KEYWORDS[kind](seed)
        return compare(x, y, **keywords)
    return compare(*additive_table(kind, seed))


def additive_table(kind, seed):
    if kind in SPECIAL:
        return SPECIAL[kind](seed)
    rng = np.random.default_rng([seed, *kind.encode()])
    n = 40 if "40 cases" in kind else 2000 if "2,000 cases" in kind else 250
    p = 5 if "five inputs" in kind else 2
    z, noise = rng.normal(size=(n, p)), rng.normal(size=n)
    if "correlated" in kind:
        z[:, 1] = 0.8 * z[:, 0] + 0.6 * z[:, 1]
    x = np.exp(z) / 6 if "skewed inputs" in kind else ndtr(z)
    if "five values" in kind:
        x[:, 0] = np.round(4 * x[:, 0]) / 4
    parts = Surface.draw(rng, seed, 0, p).waves(x)
    if "unequal" in kind:
        parts *= [5, 0.3]
    if "kink" in kind:
        parts[:, 0] = 4 * np.abs(x[:, 0] - 0.35)
    if "heavy" in kind:
        noise = rng.standard_t(3, n)
    if "skewed noise" in kind:
        noise = rng.exponential(size=n)
    if "grows" in kind:
        noise *= 0.3 + x.sum(1)
    return x, parts.sum(1) + NOISE_SD * noise


def category_beside(seed):
    rng, x, f, noise = uniform(seed)
    level = np.digitize(x.a + x.b + rng.normal(0, 0.3, len(x)), [0.6, 1, 1.4])
    return x.assign(kind=np.array(list("pqrs"))[level]), f + np.array([0, 1, -0.5, 2])[
        level
    ] + noise


def rare_levels(seed):
    rng, x, f, noise = uniform(seed)
    first, second = rng.geometric(0.3, len(x)), rng.geometric(0.6, len(x))
    x = x.assign(first=[f"L{i}" for i in first], second=[f"M{i}" for i in second])
    return x, f + np.sin(first) + second / 3 + noise * (1 + (second > 1))


def two_by_two(seed, interaction=0.0):
    a, b = np.tile([0, 0, 1, 1], 2), np.tile([0, 1], 4)
    x = pd.DataFrame({"heat": np.where(a, "on", "off"), "stir": b == 1})
    return x, 2 * a + b + interaction * a * b + uniform(seed, 8)[3]


def whole_scores(seed):
    rng, x, _, noise = uniform(seed, 200)
    x = np.ceil(5 * x)
    return x, (3 * x.a + 2 * x.b + noise).round()


def outcomes(seed, interaction=0.0):
    rng, x, f, _ = uniform(seed, 600)
    log_odds = 2 * f + interaction * (x.a - 0.5) * (x.b - 0.5)
    return x, (rng.random(len(x)) < expit(log_odds)).astype(int)


def monthly(seed, interaction=0.0):
    year, month = np.divmod(np.arange(96), 12)
    noise = lfilter([1], [1, -0.8], uniform(seed, 146)[3])[50:]
    y = 0.3 * year + (1 + interaction * year) * np.sin(np.pi * month / 6) + noise
    return pd.DataFrame({"year": 2010 + year, "month": 1 + month}), y


def subjects(seed, interaction=0.0, count=30):
    rng, _, _, noise = uniform(seed, 10 * count)
    subject, time = np.divmod(np.arange(10 * count), 10)
    treated, (level, slope) = subject % 2, rng.normal(size=(2, count))[:, subject]
    x = pd.DataFrame({"time": time, "treatment": np.where(treated, "drug", "placebo")})
    return x, level + (2 + slope + interaction * treated) * time / 9 + noise, None, None, subject


def over_time(seed, interaction=0.0):
    """The inputs drift as the noise does, so that neither tells the order of the rows."""
    rng = uniform(seed)[0]
    a, b, noise = lfilter([0.6], [1, -0.8], rng.normal(size=(3, 200)))[:, 50:]
    y = np.sin(a) + b + interaction * a * b + NOISE_SD * noise
    return pd.DataFrame({"a": a, "b": b}), y, {"time": np.arange(len(y))}


def claims(seed, interaction=0.0):
    """Counts with over twice a Poisson's variance, in proportion to an exposure."""
    rng, x, f, _ = uniform(seed, 300)
    exposure = rng.lognormal(1, 0.7, len(x))
    rates = np.exp(f + interaction * (x.a - 0.5) * (x.b - 0.5)) * rng.gamma(4, 1 / 4, len(x))
    return x, rng.poisson(rates * exposure), {"exposure": exposure}


def shares(seed, interaction=0.0):
    rng, x, f, _ = uniform(seed, 300)
    trials = rng.integers(3, 50, len(x))
    chances = expit(2 * f + interaction * (x.a - 0.5) * (x.b - 0.5))
    return x, rng.binomial(trials, chances) / trials, {"weights": trials}


WITH_KEYWORDS = {
    "drifting inputs and noise, with time=": over_time,
    "overdispersed counts, with exposure=": claims,
    "shares, with their trials": shares,
}
SPECIAL = {
    "a category that depends on the inputs": category_beside,
    "rare levels with uneven noise": rare_levels,
    "a 2 × 2 design of 8 rows": two_by_two,
    "whole-number scores": whole_scores,
    "a 0/1 response": outcomes,
    "correlated inputs, a quarter missing": lambda seed: with_gaps(seed, correlation=0.7, p=2),
    "monthly rows, AR(1) noise": monthly,
    "30 subjects with their own slopes": subjects,
}
ADDITIVE_KINDS = [
    "unequal amplitudes",
    "a kink",
    "correlated inputs",
    "heavy-tailed noise",
    "skewed noise",
    "40 cases",
    "five inputs",
    "skewed inputs",
    "an input with five values",
    "noise that grows with the inputs",
    "2,000 cases, a kink, correlated inputs",
    *SPECIAL,
    *WITH_KEYWORDS,
]
