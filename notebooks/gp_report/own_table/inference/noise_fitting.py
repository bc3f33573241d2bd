"""Estimates the noise's structure from a model's residuals: outliers, unevenness, correlation."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, ndtri

from gp_helpers import Array

from ..model.axes import Codes
from ..model.likelihoods import Bernoulli
from ..model.model import Model
from ..model.noise import Layout, Noise
from ..model.search import LEAST_NOISE
from ..model.spread import Spread
from ..model.tails import beyond_the_tail
from .candidates import Candidate
from .selection import LEVEL, grow
from .timelines import Timeline, neighbours_z

REFITS = 3  # an outlier first spoils the fit that its error is judged by
EXPLAINED = 0.5  # an interaction that halves a far row's left-out error accounts for it
SHARES = expit(np.arange(-3.0, 5))  # from 0.05 to 0.98, even in log odds
PERSISTENCES = np.append(0, expit(np.arange(-1.0, 7, 0.75)))  # to 0.998
NOISE_ROWS = 5000  # plenty for the few numbers that describe the noise
LEAST_GAIN = 1.0  # in log probability, for serial correlation; at 2, 6.7% of monthly tables alarm
RESOLVED = 100 * LEAST_NOISE  # smaller residuals are the features' own error, not noise


@dataclass(frozen=True, eq=False)
class Outliers:
    """Rows with a variance of their own, large enough to explain them (Cook et al., 1982)."""

    rows: Codes
    sds: Array  # for every row: 1 for the others


def with_outliers(additive: Model, pairs: list[Candidate]) -> tuple[Model, Outliers]:
    """The same model, in which a row whose error dwarfs all the others has little pull."""
    sds, rows = np.ones(len(additive.counts)), np.zeros(0, np.intp)
    if not isinstance(additive.likelihood, Bernoulli):
        rows = beyond_the_tail(_errors(additive))
    if len(rows):  # far rows that bear each other out are an interaction
        errors = [
            (m.working[rows] - m.left_out(rows)) ** 2 for m in (additive, grow(additive, pairs, 1))
        ]
        rows = rows[(errors[1] > EXPLAINED**2 * errors[0]) & (additive.counts[rows] <= 1)]
    for _ in range(REFITS if len(rows) else 0):
        sizes = np.abs(additive.residuals)
        sds[rows] = np.maximum(sizes[rows] / _typical(sizes, additive), 1)
        noise = replace(additive.noise, sds=sds.copy())
        additive = Model.additive(additive.data, additive.likelihood, noise)
    return additive, Outliers(rows, sds)


def _errors(model: Model) -> Array:
    """The residuals' sizes. One too large to be Gaussian is kept from swelling the rest."""
    sizes = np.abs(model.residuals)
    worst, typical = sizes.argmax(), _typical(sizes, model)
    if sizes[worst] < -ndtri(LEVEL / 2 / len(sizes)) * typical:
        return sizes
    is_worst = np.arange(len(sizes)) == worst
    without = model.with_noise(replace(model.noise, sds=np.where(is_worst, sizes / typical, 1)))
    return np.where(is_worst, sizes, np.abs(without.residuals))


def _typical(sizes: Array, model: Model) -> float:
    """A standard deviation, from the median."""
    return max(float(np.median(sizes) / ndtri(0.75)), model.scale * LEAST_NOISE**0.5)


def with_spread(model: Model, outliers: Outliers, fuller: Model | None = None) -> Model:
    """The same model, with each row's noise as large as its neighbours' residuals suggest.

    Those are a `fuller` model's, if there is one: a missed interaction would pass for noise.
    """
    fuller = fuller or model
    if isinstance(model.likelihood, Bernoulli) or fuller.posterior.noise < RESOLVED:
        return model
    data, residuals = model.data, fuller.residuals / outliers.sds
    sds = Spread(data.axes, data.x, model.fitted, residuals, model.counts)(data.x, model.fitted)
    sds /= np.sqrt(np.average(sds**2, weights=model.counts))
    return model.with_noise(replace(model.noise, sds=sds * outliers.sds))


def with_strongest_pairs(additive: Model, pairs: list[Candidate]) -> Model:
    return grow(additive.on_about(NOISE_ROWS), pairs, rounds=1)


def most_probable_correlation(model: Model, layout: Layout) -> tuple[Noise, float]:
    """The noise, and what it gains over independence: by climbing on a grid of both numbers."""
    assert layout.gaps is not None
    persistences = PERSISTENCES if np.isfinite(layout.gaps).any() else PERSISTENCES[:1]
    log_probs: dict[tuple[int, int], float] = {}

    def noise_at(place: tuple[int, int]) -> Noise:
        return Noise(layout, model.noise.sds, SHARES[place[0]], persistences[place[1]])

    best, last = (len(SHARES) // 2, len(persistences) // 4), None
    while best != last:
        last, (i, k) = best, best
        for place in (i, k), (i + 1, k), (i, k + 1), (i - 1, k), (i, k - 1):
            if (
                place not in log_probs
                and 0 <= place[0] < len(SHARES)
                and 0 <= place[1] < len(persistences)
            ):
                log_probs[place] = model.log_prob_with(noise_at(place), NOISE_ROWS)
        best = max(log_probs, key=log_probs.__getitem__)
    independent = Noise(layout, model.noise.sds)
    gain = log_probs[best] - model.log_prob_with(independent, NOISE_ROWS)
    return (noise_at(best), gain) if gain > 0 else (independent, 0.0)


def with_timeline(
    additive: Model, offered: list[Timeline], fuller: Model, given: bool
) -> tuple[Model, Timeline | None]:
    """The same model with correlated noise, along the order in which its residuals are most alike.

    Unless the user has `given` a time or groups, the correlation must prove itself. It does so in
    the `fuller` model, since a missed interaction also makes neighbours alike.
    """
    residuals = additive.residuals / additive.noise.sds
    alike = [neighbours_z(residuals, timeline.layout) for timeline in offered]
    is_exact = fuller.posterior.noise < RESOLVED
    if not given and (not offered or is_exact or max(alike) < -ndtri(LEVEL / len(offered))):
        return additive, None
    timeline = offered[np.argmax(alike)]
    noise, gain = most_probable_correlation(fuller, timeline.layout)
    is_proven = given or gain > LEAST_GAIN
    return (additive.with_noise(noise), timeline) if is_proven else (additive, None)
