"""The training rows as features, a block at a time, transformed so that their noise is even."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from gp_helpers import Array

from ...threads import side_by_side
from .axes import Axis, Codes
from .terms import Features, Term

BLOCK = 1024  # rows; small enough for the cache, and it bounds the memory


@dataclass(frozen=True)
class Design:
    """`correlation` is within a group if there are `groups`, and else between neighbouring rows."""

    axes: list[Axis]
    y: Array  # of the axes' first rows, or all
    groups: Codes | None = None  # with each group's rows together
    correlation: float = 0.0
    weights: Array | None = None  # each row's precision, for a 0/1 response

    def head(self, count: int) -> Design:
        groups = None if self.groups is None else self.groups[:count]
        weights = None if self.weights is None else self.weights[:count]
        return replace(self, y=self.y[:count], groups=groups, weights=weights)

    @cached_property
    def group_starts(self) -> Codes:
        assert self.groups is not None
        return np.flatnonzero(np.diff(self.groups, prepend=-1))

    @cached_property
    def spans(self) -> list[slice]:
        """The blocks, which split a group only if it is larger than they are."""
        n = len(self.y)
        edges = np.arange(0, n, BLOCK)
        if self.groups is not None:
            starts = self.group_starts[np.searchsorted(self.group_starts, edges, "right") - 1]
            edges = np.unique(np.where(edges - starts < BLOCK, starts, edges))
        return [slice(*span) for span in zip(edges, [*edges[1:], n], strict=True)]

    def of_inputs(self, rows: slice | Codes, inputs: Sequence[int] = ()) -> Features:
        """At these rows, for the given inputs or for all."""
        features = {}
        for j in inputs or range(len(self.axes)):
            axis, at = self.axes[j], self.axes[j].codes[rows]
            features[j] = axis.curve_table.take(at, 1), axis.mode_table.take(at, 1)
        return features

    def whiten(self, values: Array, span: slice) -> Array:
        """Values (k, m) of one block's rows, mixed so that the noise is independent and even."""
        if self.weights is not None:
            values = values * np.sqrt(self.weights[span])
        if not (r := self.correlation):
            return values
        if self.groups is None:  # Prais and Winsten's transform
            return np.c_[np.sqrt(1 - r**2) * values[:, 0], values[:, 1:] - r * values[:, :-1]]
        starts, sizes = self._groups_in(span)
        pull = (1 - (1 + sizes * r / (1 - r)) ** -0.5) / sizes
        return values - np.repeat(pull * np.add.reduceat(values, starts, axis=1), sizes, axis=1)

    @cached_property
    def log_jacobian(self) -> float:
        """What whitening adds to a log probability, the weights aside."""
        r = self.correlation
        if self.groups is None:
            return len(self.spans) * np.log(1 - r**2) / 2
        return -sum(np.log1p(self._groups_in(s)[1] * r / (1 - r)).sum() for s in self.spans) / 2

    def _groups_in(self, span: slice) -> tuple[Codes, Codes]:
        assert self.groups is not None
        starts = np.flatnonzero(np.diff(self.groups[span], prepend=-1))
        return starts, np.diff(starts, append=span.stop - span.start)

    def gram(self, terms: Sequence[Term], known: Array | None = None) -> Array:
        """Inner products of the whitened [y, features]. `known` has those of the first few."""
        old = 0 if known is None else len(known)

        def block(span: slice) -> Array:
            of_inputs = self.of_inputs(span)
            F = self.whiten(np.vstack([self.y[span], stacked(terms, of_inputs)]), span)
            return F[old:] @ F.T

        new = reduce(np.add, side_by_side(block, self.spans))
        total = np.vstack([np.zeros((old, new.shape[1])), new])
        if known is not None:
            total[:old, :old], total[:old, old:] = known, total[old:, :old].T
        return total


def stacked(terms: Sequence[Term], of_inputs: Features) -> Array:
    return np.vstack([term.features(of_inputs) for term in terms])
