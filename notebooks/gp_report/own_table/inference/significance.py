"""The test of one interaction: an F test in each of its shapes, joined by the Cauchy combination.

Each F test is taken twice, and the larger p-value stands. First the noise is as the model says.
Then it is estimated by a sandwich, from the residuals where the shape lives, which holds if the
model is wrong about the noise. The sandwich corrects for the model's leverage as HC2 does and for
the shape's as HC3 does (MacKinnon and White, 1985); if there are groups, it is by group.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from gp_helpers import Array

from ..model.axes import Axis, Category, Codes
from ..model.likelihoods import Bernoulli
from ..model.model import LEAST_KEPT
from ..model.search import LEAST_NOISE
from .candidates import RIPPLED, SMOOTH, Candidate
from .scores import Null, Score

ESTIMABLE = 1e-4  # the least share of a shape that the model must be unable to mimic
SMOOTH_SHARE = 1 / 3  # of the residual degrees of freedom: the most that the smooth shape takes
GREATEST_P = 0.95  # in a combination, where a p-value near 1 would cancel any evidence
FEW_CLUSTERS = 10  # a sandwich needs about this many (Cameron and Miller, 2015)


class Outcome(NamedTuple):
    p_value: float  # NaN if the rows cannot separate the shape from the model or from the noise
    noise: float  # its variance where the shape lives


def combined_test(score: Score, candidate: Candidate) -> Outcome:
    clusters = clusters_for(score.null, candidate.inputs)
    outcomes = [f_test(score, list(shape), clusters) for shape in candidate.shapes]
    weights = list(candidate.shapes.values())
    if candidate.bends:
        for shares in np.ones(len(candidate.shares)), candidate.shares:
            outcomes.append(f_test(score, list(candidate.smooth), clusters, shares))
        weights += RIPPLED, SMOOTH
    p_values, noises = np.array(outcomes).T
    tested = ~np.isnan(p_values)
    if not tested.any():
        return Outcome(np.nan, np.nan)
    return Outcome(
        cauchy_combination(p_values[tested], np.array(weights)[tested]), noises[tested][-1]
    )


def cauchy_combination(p_values: Array, weights: Array) -> float:
    """Liu and Xie (2020). It needs no knowledge of how the tests are correlated."""
    p_values = p_values.clip(np.finfo(float).tiny, GREATEST_P)
    statistic = np.average(1 / np.tan(np.pi * p_values), weights=weights / weights.sum())
    return float(np.arctan2(1, statistic) / np.pi)


def f_test(
    score: Score, shape: list[int], clusters: Codes | None, shares: Array | None = None
) -> Outcome:
    """Given their prior `shares`, it weights the features as Lin's (1997) score test does."""
    null, model = score.null, score.null.model
    roots = 1 / np.sqrt(score.squares[shape].mean() or 1.0) if shares is None else np.sqrt(shares)
    roots = np.broadcast_to(roots, len(shape))
    strengths, vectors = np.linalg.eigh(score.information[shape][:, shape] * roots * roots[:, None])
    kept = strengths > ESTIMABLE * (score.squares[shape] * roots**2).max()
    if shares is not None:
        kept[: -max(1, int(SMOOTH_SHARE * null.degrees_of_freedom))] = False
    if not kept.any():
        return Outcome(np.nan, np.nan)
    directions = (vectors[:, kept] / np.sqrt(strengths[kept])).T * roots  # each of unit information
    effects = directions @ score.score[shape]
    weights = np.ones(len(effects)) if shares is None else strengths[kept]
    weights /= weights.sum()
    explained = weights @ effects**2

    residual_df = null.degrees_of_freedom - len(effects)
    if isinstance(model.likelihood, Bernoulli) or (residual_df < 1 and model.data.counted):
        noise, noise_df = model.unit_noise, np.inf
    elif residual_df >= 1:
        squares = null.residual_squares - effects @ effects
        noise, noise_df = max(squares / residual_df, LEAST_NOISE), residual_df
    else:
        return Outcome(np.nan, np.nan)
    p_value = tail(explained, noise * weights, noise_df)
    if residual_df < 1:
        return Outcome(p_value, noise)

    net = directions @ score.net_features[shape]
    variances, cluster_df = _sandwich(null, net, effects, weights, clusters, noise)
    if clusters is None and any(_has_many_levels(model.data.axes[j]) for j in score.term.inputs):
        cluster_df = _rows_behind(weights @ net**2, model.counts[null.rows])
    robust = tail(explained, variances, min(residual_df, cluster_df))
    return Outcome(max(p_value, robust), max(noise, variances.sum()))


def _has_many_levels(axis: Axis) -> bool:
    return isinstance(axis, Category) and len(axis.values) > 2


def _rows_behind(influence: Array, counts: Array) -> float:
    """Satterthwaite's degrees of freedom for a sandwich, in which a rare level weighs as much as a
    common one. Without them, 6.6% of the benchmark's tables with rare levels raise an alarm.
    """
    return max(1, influence.sum() ** 2 / ((influence**2 / counts).sum() or 1.0))


def tail(observed: float, variances: Array, df: float) -> float:
    """The chance that a sum of squared normals, whose variances rest on df, exceeds `observed`.

    With equal variances it is the F test. Otherwise it matches three cumulants (Imhof, 1961).
    """
    first, second, third = variances.sum(), variances @ variances, variances @ variances**2
    k, mean = second**3 / third**2, second**2 / third
    ratio = max(observed - (first - mean), 0) / mean
    return float(fdtrc(k, df, ratio) if df < np.inf else chdtrc(k, k * ratio))


def _sandwich(
    null: Null, net: Array, effects: Array, weights: Array, clusters: Codes | None, noise: float
) -> tuple[Array, float]:
    """The principal variances of the weighted effects (k,), and their degrees of freedom.

    The residuals are those left once the shape is fitted, so a larger effect cannot swell them.
    That fit is shrunk by empirical Bayes, or a few noisy rows could hide in it.
    """
    amplitude = max(weights @ effects**2 / noise - 1, 0) / (weights @ weights)
    fitted = amplitude * weights / (1 + amplitude * weights)
    residuals, influence = null.residuals - fitted * effects @ net, weights @ net**2
    parts, cluster_df = np.sqrt(weights)[:, None] * net * residuals, np.inf
    if clusters is None:
        counts, own = null.model.counts[null.rows], fitted @ net**2
        kept = (counts - null.leverages - own) * (1 - own / counts)
    else:  # a cluster's leverage along the strongest direction, after Bell and McCaffrey (2002)
        starts = np.flatnonzero(np.diff(clusters, prepend=-1))
        parts, sizes = np.add.reduceat(parts, starts, axis=1), np.add.reduceat(influence, starts)
        pulls = np.add.reduceat(np.vstack([null.basis, net]) * net[-1], starts, axis=1)
        squares = np.add.reduceat(net[-1] ** 2, starts).clip(min=LEAST_NOISE**2)
        kept = (1 - (pulls**2).sum(0) / squares).clip(min=LEAST_KEPT)
        cluster_df = max(1, sizes.sum() * (sizes @ kept) / (sizes @ sizes or 1.0))
    parts /= np.sqrt(kept.clip(min=LEAST_KEPT**2))
    variances = np.linalg.eigvalsh(parts @ parts.T) / (influence.sum() or 1.0)
    return np.maximum(variances, LEAST_NOISE * weights.min()), cluster_df


def clusters_for(null: Null, inputs: tuple[int, ...]) -> Codes | None:
    """The sampled rows' groups, or shared times; or None if each row is its own cluster.

    A few groups are taken as blocks, unless an input is fixed within each: then they are all
    the evidence there is.
    """
    layout = null.model.noise.layout
    labels = layout.units if layout.groups is None else layout.groups
    if labels is None or labels.max() + 1 == len(labels):
        return None
    clusters = labels[null.rows]
    within = np.diff(clusters) == 0
    axes = null.model.data.axes
    varies = all(np.diff(axes[j].codes[null.rows])[within].any() for j in inputs)
    is_blocks = layout.groups is None or varies
    return None if labels.max() + 1 < FEW_CLUSTERS and is_blocks else clusters
