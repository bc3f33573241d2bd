"""One pass over the rows: how a model's residuals line up with the features of other terms."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ...threads import side_by_side
from ..model.axes import Codes
from ..model.design import stacked
from ..model.model import Model
from ..model.posterior import LEAST_NOISE, Posterior
from ..model.terms import Product


class Sums(NamedTuple):
    """For t terms of k features each. "Net" features are what the model's own cannot mimic."""

    terms: list[Product]
    squares: Array  # (t, k), of the features
    information: Array  # (t, k, k): the features' inner products with the net features
    scores: Array  # (t, k): the features' inner products with the residuals
    net_scores: Array  # the net features', into which the model's errors barely leak
    by_cluster: Array  # (t, k, clusters): those, within each cluster of rows
    residual_squares: float
    freedom: int


def scores_of(
    model: Model,
    null: Posterior,
    terms: list[Product],
    clusters: Codes,
    noise_from: Posterior | None = None,
) -> Iterator[Sums]:
    """`terms` come sorted by their number of features, so that like ones are worked together.

    Residuals are the null's, except that `by_cluster` takes those of `noise_from` if it is given.
    """
    design, n, r = model.design, len(clusters), len(null.active)
    alike = [list(same) for _, same in groupby(terms, lambda term: len(term.leading))]
    shapes = [(len(same), len(same[0].leading), -1) for same in alike]
    edges = np.cumsum([count * k for count, k, _ in shapes])

    def by_term(values: Array) -> list[Array]:
        return [v.reshape(s) for v, s in zip(np.split(values, edges[:-1]), shapes, strict=True)]

    def block(span: slice) -> tuple[Codes, Array, list[Array]]:
        """Its clusters, its sums within each, and its sums over all its rows."""
        of_inputs = design.of_inputs(span)
        own, y = stacked(model.terms, of_inputs), design.y[None, span]
        both = np.vstack([own[null.active], *(term.features(of_inputs) for term in terms)])
        both = design.whiten(both, span)
        F, P = both[:r], both[r:]
        residuals = design.whiten(y, span)[0] - null.mean @ F
        # Each row pulls the fit its own way, which leaves its residual this share of the variance.
        kept = np.full(len(residuals), 1 - r / n)
        if n < max(6 * r, 2000):
            kept = 1 - ((null.root @ F) ** 2).sum(0)
        products = [patterns @ patterns.transpose(0, 2, 1) for patterns in by_term(P)]
        totals = [residuals @ residuals, kept.sum(), P @ F.T, both @ residuals, *products]
        if noise_from:
            residuals = design.whiten(y - noise_from.mean @ own[noise_from.active], span)[0]
        # Without a floor, rounding errors would be read as the noise of an exact table.
        both *= np.copysign(np.sqrt(residuals**2 / kept.clip(0.01) + LEAST_NOISE), residuals)
        ids, starts = np.unique(clusters[span], return_index=True)
        return ids, both if len(ids) == len(kept) else np.add.reduceat(both, starts, 1), totals

    by_cluster = np.zeros((r + edges[-1], clusters[-1] + 1))
    totals: list = [0.0] * (4 + len(alike))
    for ids, within, more in side_by_side(block, design.spans):
        by_cluster[:, ids[0] : ids[-1] + 1] += within
        totals = list(map(np.add, totals, more, strict=True))
    squares, freedom, cross, scores, *products = totals

    explained = cross @ null.root.T
    fit = explained @ null.root
    net_scores, net_clusters = scores[r:] - fit @ scores[:r], by_cluster[r:] - fit @ by_cluster[:r]
    pooled = squares + LEAST_NOISE * freedom, round(freedom)
    parts = (by_term(values) for values in (explained, scores[r:], net_scores, net_clusters))
    for same, raw, E, score, net, B in zip(alike, products, *parts, strict=True):
        information = raw - E @ E.transpose(0, 2, 1)
        yield Sums(
            same, np.einsum("tkk->tk", raw), information, score[..., 0], net[..., 0], B, *pooled
        )
