"""Simulated tables with their true mean function, to see whether effects' intervals hold it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from gp_report import compare
from recipes import uniform


class Known(NamedTuple):
    x: pd.DataFrame  # a and b are the inputs in question
    y: np.ndarray
    mean: Callable
    keywords: dict = {}


def _with_levels(seed, n, p=3):
    rng, x, _, noise = uniform(seed, n, p)
    return rng, x.assign(b=rng.choice(list("pq"), n)), noise


def linear(seed):
    """The slopes differ by about as much as the test can just see."""
    _, x, noise = _with_levels(seed, 80)
    x["c"] += x.a

    def mean(x):
        return x.a * (1 + 0.5 * (x.b == "q")) + x.c

    return Known(x, mean(x) + noise, mean)


def factorial(seed):
    x = pd.DataFrame({"a": list("rst") * 8, "b": list("pq") * 12})

    def mean(x):
        return (x.a == "s") + 0.5 * (x.b == "q") * (1 + (x.a == "t"))

    return Known(x, mean(x) + uniform(seed, 24)[3], mean)


def curves(seed, uneven=False):
    _, x, _, noise = uniform(seed, 250, 3)

    def mean(x):
        return np.sin(5 * x.a) + np.cos(4 * x.b) + 0.5 * np.sin(3 * x.a) * x.b**2 + x.c

    return Known(x, mean(x) + noise * (0.3 + 2 * x.a * uneven), mean)


def subjects(seed, count=30):
    """Each has its own level and its own slope, and one treatment."""
    rng, _, _, noise = uniform(seed, 10 * count)
    subject, time = np.divmod(np.arange(10 * count), 10)
    x = pd.DataFrame({"a": time / 9, "b": np.where(subject % 2, "p", "q")})
    level, slope = rng.normal(size=(2, count))[:, subject]

    def mean(x):
        return x.a * (2 + (x.b == "q"))

    return Known(x, mean(x) + level + slope * x.a + noise, mean, {"group": subject})


def _linked(seed, inverse, draw, **keywords):
    rng, x, _ = _with_levels(seed, 400)

    def mean(x):
        return inverse(x.a * (1 + (x.b == "q")) + np.sin(4 * x.c) - 1)

    return Known(x, draw(rng, mean(x)), mean, keywords)


KINDS = {
    "linear, 80 rows": linear,
    "a 3 × 2 design of 24 rows": factorial,
    "curves": curves,
    "curves, with uneven noise": lambda seed: curves(seed, uneven=True),
    "30 subjects with their own slopes": subjects,
    "12 such subjects": lambda seed: subjects(seed, 12),
    "two outcomes": lambda seed: _linked(seed, expit, lambda rng, m: rng.binomial(1, m)),
    "counts, in logarithms": lambda seed: _linked(
        seed, np.exp, lambda rng, m: rng.poisson(m), scale="log"
    ),
    "amounts, in logarithms": lambda seed: _linked(
        seed, np.exp, lambda rng, m: m * rng.lognormal(-0.32, 0.8, len(m)), scale="log"
    ),
}


def coverage(kind, seed):
    """The shares of intervals that hold the truth: for a's effects, b's effects, and the means."""
    x, y, mean, keywords = KINDS[kind](seed)
    result = compare(x, y, **keywords)

    def effect(name, row):
        at = x.assign(**row)
        if x[name].dtype.kind == "f":
            return (mean(at.assign(**{name: at[name] + 1e-6})) - mean(at)).mean() / 1e-6
        return mean(at).mean() - mean(at.assign(**{name: x[name].min()})).mean()

    def share(table, truth):
        rows = table.drop(columns=["estimate", "low", "high"]).to_dict("records")
        truths = np.array([truth(row) for row in rows])
        return np.mean((table.low <= truths) & (truths <= table.high))

    return (
        share(result.effects("a", by="b"), lambda row: effect("a", row)),
        share(result.effects("b", by="a"), lambda row: effect("b", row)),
        share(result.means("a", by="b"), lambda row: mean(x.assign(**row)).mean()),
    )
