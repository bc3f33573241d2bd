"""Estimates the noise's structure from a model's residuals: outliers, unevenness, correlation."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, ndtri

from gp_helpers import Array

from ...tails import beyond_the_tail
from ..model.axes import Codes
from ..model.likelihoods import Bernoulli
from ..model.model import Model
from ..model.noise import Layout, Noise
from ..model.search import LEAST_NOISE
from ..model.spread import Spread
from .candidates import Candidate
from .selection import LEVEL, grow
from .timelines import Timeline, neighbours_z

IGNORED = 1e15  # times a typical row's noise: a row with this much has no pull
EXPLAINED = 0.5  # an interaction that halves a far row's left-out error accounts for it
OWN_FIT = 0.9  # a leverage past which a row is fitted by itself, and not by the others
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
    if isinstance(additive.likelihood, Bernoulli) or not len(suspects := _suspects(additive)):
        return additive, Outliers(rows, sds)

    # An outlier spoils the fit that its error is judged by.
    without = _refitted(additive, np.where(np.isin(np.arange(len(sds)), suspects), IGNORED, sds))
    errors, x = np.abs(without.residuals), additive.data.x
    typical = _typical(errors, without)
    errors[suspects] /= np.sqrt(1 + without.leverages_at(x[suspects]))
    rows = beyond_the_tail(errors / without.gap_sds(x))
    if len(rows):  # far rows that bear each other out are an interaction
        fuller = grow(additive, pairs, 1)
        before, after = (np.abs(m.working[rows] - m.left_out(rows)) for m in (without, fuller))
        is_explained = (after < EXPLAINED * before) & (fuller.leverages(rows) < OWN_FIT)
        rows = rows[~is_explained & (additive.counts[rows] <= 1)]
    sds[rows] = np.maximum(np.abs(without.residuals[rows]) / typical, 1)
    return _refitted(additive, sds) if len(rows) else additive, Outliers(rows, sds)


def _suspects(model: Model) -> Codes:
    """Rows with a far response, and the one with the largest error if that is not Gaussian."""
    sizes = np.abs(model.residuals) / model.gap_sds(model.data.x)
    is_gaussian = sizes.max() < -ndtri(LEVEL / 2 / len(sizes)) * _typical(sizes, model)
    far = beyond_the_tail(np.abs(model.working - np.median(model.working)))
    return far if is_gaussian else np.union1d(far, sizes.argmax())


def _refitted(additive: Model, sds: Array) -> Model:
    return Model.additive(additive.data, additive.likelihood, replace(additive.noise, sds=sds))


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
    sds = Spread(fuller, data.x, model.fitted, residuals, model.counts)(data.x, model.fitted)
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
