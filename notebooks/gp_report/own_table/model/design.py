"""The training rows, and the one way to pass over them: as whitened features, a block at a time."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gp_helpers import Array

from ...threads import side_by_side
from .axes import Codes
from .gaps import Gaps
from .noise import Noise
from .terms import Term, inputs_of, stacked


@dataclass(frozen=True, eq=False)
class Design:
    """A weighted least-squares problem, in which the noise is a multiple of `noise`."""

    gaps: Gaps
    y: Array
    noise: Noise
    most_rows: int | None = None  # if given, only about this many take part

    @cached_property
    def blocks(self) -> list[Codes]:
        blocks = self.noise.layout.blocks
        if self.most_rows is None or len(self.y) <= self.most_rows:
            return blocks
        count = max(1, len(blocks) * self.most_rows // len(self.y))
        return [blocks[i] for i in np.linspace(0, len(blocks) - 1, count).astype(int)]

    @cached_property
    def n(self) -> float:
        return float(sum(self.noise.layout.counts[rows].sum() for rows in self.blocks))

    @cached_property
    def log_jacobian(self) -> float:
        return sum(self.noise.whiten(np.zeros((1, len(rows))), rows) for rows in self.blocks)

    def tables(self, rows: Codes, inputs: Collection[int] | None = None) -> list[Array]:
        """Each input's features at these rows. If `inputs` are given, the others' are empty."""
        tables = [
            axis.at(axis.codes[rows]) if inputs is None or j in inputs else np.zeros((0, len(rows)))
            for j, axis in enumerate(self.gaps.axes)
        ]
        for j, missing, chances in self.gaps.of(self.gaps.x[rows]) if self.gaps.any else ():
            if len(tables[j]):
                tables[j][:, missing] += self.gaps.tables[j] @ chances
        return tables

    def each_block[T](self, terms: Sequence[Term], work: Callable[[Array], T]) -> Iterator[T]:
        """`work` on each block's whitened [y, features], which are rows (1 + k, m)."""

        def block(rows: Codes) -> T:
            values = stacked([_Response(self.y[rows]), *terms], self.tables(rows, inputs_of(terms)))
            self.noise.whiten(values, rows)
            return work(values)

        return side_by_side(block, self.blocks)

    def gram(self, terms: Sequence[Term], known: Array | None = None) -> Array:
        """Inner products of the whitened [y, features]. `known` has those of the first few."""
        old = 0 if known is None else len(known)
        new = np.asarray(sum(self.each_block(terms, lambda F: F[old:] @ F.T)))
        return new if known is None else np.block([[known, new[:, :old].T], [new]])


class _Response(Term):
    index = np.zeros((0, 1), np.intp)

    def __init__(self, y: Array) -> None:
        self.y = y

    def features(self, tables: Sequence[Array], out: Array) -> None:
        out[:] = self.y
