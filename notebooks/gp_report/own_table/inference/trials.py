"""What a model's residuals say of terms that it lacks: a score test, and what each would gain.

The test asks whether the residuals line up with the term's features. Its null distribution comes
from flipping their signs, by row, group or run of rows, so the noise need not be Gaussian or even.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from gp_helpers import Array

from ..model.axes import FEW_VALUES, Codes
from ..model.design import Design
from ..model.model import Model
from ..model.posterior import Posterior
from ..model.terms import Product, Term
from .scores import Sums, scores_of
from .tails import under_even_noise, under_flips

# A split of the test's level between smooth and rippled patterns. The rest is held back for
# three-way terms, and because flipping is only approximate.
SMOOTH, RIPPLED = 0.8, 0.05
MAX_CLUSTERS = 1000  # more rows than this flip in runs
FEW_GROUPS = 10  # fewer than this cannot carry a test, so they flip whole only where they must
MAX_PATTERNS = 2500  # at one pass over the rows
AMPLITUDES = np.geomspace(1e-7, 10, 41)  # variances to try for a new term


@dataclass(frozen=True, eq=False)
class Trial:
    term: Product
    p_value: float  # NaN where the rows cannot separate the term from the model or from noise
    gain: float  # in log probability, at the best amplitude
    strengths: Array  # the data's information along each of `directions`
    scores: Array  # and the log probability's slope along each
    directions: Array  # columns: the coefficients of independent draws from the term's prior


def is_small_design(design: Design) -> bool:
    """A balanced experiment with too few rows to flip. Balance makes uneven noise harmless."""
    if len(design.y) > 40 or design.groups is not None or design.weights is not None:
        return False
    counts = [axis.counts for axis in design.axes]
    return all(len(c) <= FEW_VALUES and c.min() > 1 and c.max() <= 2 * c.min() for c in counts)


def try_terms(model: Model, terms: list[Product]) -> list[Trial]:
    """A trial of each term against the model, less any of its terms that contain that one.

    Beside a triple, a pair would be blamed for the luck of where the third input's mean fell.
    """
    alike = defaultdict(list)
    for term in sorted(terms, key=lambda term: len(term.leading)):
        around = tuple(t for t in model.interactions if set(term.inputs) <= set(t.inputs))
        alike[around].append(term)
    trials: dict[Product, Trial] = {}
    for without, same in alike.items():
        null = _null(model, without)
        for clusters, some in _by_clusters(model.design, same):
            passes = np.cumsum([len(term.leading) for term in some]) // MAX_PATTERNS
            for number in np.unique(passes):
                for sums in scores_of(
                    model, null, list(compress(some, passes == number)), clusters
                ):
                    trials |= {t.term: t for t in _judged(sums, _smoothness(sums.terms), model)}
    return [trials[term] for term in terms]


def weigh(model: Model, term: Product) -> Trial:
    """One of the model's own terms, for its size: with its fitted shape and the noise left."""
    null, variances = _null(model, (term,)), term.variances(model.hypers_of(term))[0]
    clusters = next(clusters for clusters, some in _by_clusters(model.design, [term]) if some)
    (sums,) = scores_of(model, null, [term], clusters, noise_from=model.posterior)
    return next(_judged(sums, variances[None] / variances.sum(), model))


def _null(model: Model, without: tuple[Term, ...]) -> Posterior:
    """The model with little shrinkage, since what is shrunk away could pass for interaction."""
    n, noise = len(model.design.y), model.posterior.noise
    variances = model.posterior.variances.copy()
    leading = np.concatenate([term.leading for term in model.terms])
    if is_small_design(model.design):
        variances[:] = 1e7 * noise
    elif leading.sum() < n / 3:
        variances[leading] = np.maximum(variances[leading], 1e3 * noise)
    variances[np.isin(model.owners, [model.terms.index(term) for term in without])] = 0
    return Posterior(model.gram, n, variances, noise)


def _by_clusters(design: Design, terms: list[Product]) -> Iterator[tuple[Codes, list[Product]]]:
    """Which rows flip together, for which terms."""
    n = len(design.y)
    run = max(round(np.sqrt(n) / 3) if design.correlation else 1, -(-n // MAX_CLUSTERS))
    if design.groups is None:
        yield np.arange(n) // run, terms
        return
    groups = design.groups // -(-len(design.group_starts) // MAX_CLUSTERS)
    same_group = np.diff(design.groups) == 0
    varies = [np.diff(axis.codes[: len(design.y)])[same_group].any() for axis in design.axes]
    few = len(design.group_starts) < FEW_GROUPS
    within = [term for term in terms if few and all(varies[j] for j in term.inputs)]
    yield np.arange(n) // run, within
    yield groups, [term for term in terms if term not in within]


def _smoothness(terms: list[Product]) -> Array:
    """Each feature's share of the variance that a typical interaction has.

    Smooth patterns have most, and those of like order along each input, as a diagonal ridge is.
    """
    shares = np.array([t.strengths * t.orders.min(0) / t.orders.max(0) ** 2.5 for t in terms])
    return shares / shares.sum(1, keepdims=True)


def _judged(sums: Sums, shares: Array, model: Model) -> Iterator[Trial]:
    """`shares` (terms, k) split each term's prior variance among its features."""
    noise = np.full(len(sums.terms), model.posterior.noise)
    if is_small_design(model.design):
        p_values = np.array([_f_test(sums, t) for t in range(len(sums.terms))])
    else:
        p_values, B = _flip_test(sums), sums.by_cluster
        # Where the term lives the noise may be larger than the model's, or shared by a group.
        seen = (shares * B.shape[2] * B.var(2)).sum(1)
        expected = np.einsum("tk,tkk->t", shares, sums.information).clip(0)
        noise = np.maximum(noise, seen / (expected + 1e-3))
    roots = np.sqrt(shares)[..., None]
    strengths, vectors = np.linalg.eigh(roots * sums.information * roots.transpose(0, 2, 1))
    strengths, directions = strengths.clip(0) / noise[:, None], roots * vectors
    scores = np.einsum("tkd,tk->td", directions, sums.scores) / noise[:, None]
    gains = evidence(strengths, scores).max(1)
    for fields in zip(sums.terms, p_values, gains, strengths, scores, directions, strict=True):
        yield Trial(*fields)


def _flip_test(sums: Sums) -> Array:
    left = np.einsum("tkk->tk", sums.information)
    # Correlated inputs leave less of some patterns than of others. Even them out.
    even = 1 / (left.clip(0) + 0.01 * sums.squares.mean(1, keepdims=True) + 1e-9)
    smooth, rippled = (
        under_flips(
            (weights * sums.net_scores**2).sum(1), np.sqrt(weights)[..., None] * sums.by_cluster
        )
        for weights in (even * _smoothness(sums.terms), even)
    )
    p_values = np.minimum(smooth / SMOOTH, rippled / RIPPLED).clip(max=1)
    return np.where(left.sum(1) > 1e-4 * sums.squares.sum(1) + 1e-9, p_values, np.nan)


def _f_test(sums: Sums, t: int) -> float:
    """On every pattern if that leaves residuals to spare, and otherwise on the plain product."""
    leading = sums.terms[t].leading
    kept = leading | (len(leading) < 0.6 * sums.freedom)
    information, scores = sums.information[t][np.ix_(kept, kept)], sums.net_scores[t, kept]
    chance = under_even_noise(information, scores, sums.residual_squares, sums.freedom)
    return float(np.minimum(chance / (SMOOTH + RIPPLED), 1))


def evidence(strengths: Array, scores: Array) -> Array:
    """The gain in log probability (..., amplitudes) from adding a term at each of AMPLITUDES."""
    spread = AMPLITUDES[:, None] * strengths[..., None, :]
    explained = AMPLITUDES[:, None] * scores[..., None, :] ** 2 / (1 + spread)
    return (explained - np.log1p(spread)).sum(-1) / 2
