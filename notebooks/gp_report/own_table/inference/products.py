"""Inner products, over all the rows, of the terms to be tested with a model's own.

They are most of a large table's time. A stepwise search adds one term and tests the rest again, so
each product is kept for as long as the noise stays the same.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ..model.axes import Codes
from ..model.design import Design
from ..model.model import Model
from ..model.terms import Term

AT_A_TIME = 1500  # features in one pass over the rows, to bound the memory
SAMPLED_ROWS = 5000

_memory: ContextVar[dict[Design, dict[tuple, Array]]] = ContextVar("memory")


def remembering() -> AbstractContextManager:
    """Products are kept only inside this, since they can take hundreds of megabytes."""
    return _memory.set({})


def _known_for(design: Design) -> dict[tuple, Array]:
    memory = _memory.get({})
    if design not in memory:
        memory.clear()
    return memory.setdefault(design, {})


class Products(NamedTuple):
    """A term's whitened features, k of them, multiplied by everything that a test needs."""

    term: Term
    cross: Array  # (k, 1 + the model's features): with the response, then with those
    gram: Array  # (k, k): with each other
    features: Array  # (k, m), at the sampled rows


class Sample:
    """Some of a model's rows, whose residuals are looked at one by one. If they are few, all."""

    def __init__(self, model: Model) -> None:
        self.model, self.design = model, replace(model.design, most_rows=SAMPLED_ROWS)
        self.rows: Codes = np.concatenate(self.design.blocks)
        self.values = np.hstack(list(self.design.each_block(model.terms, lambda F: F)))
        self.linear = np.concatenate([term.linear for term in model.terms])
        self.needed = np.append(True, self.linear)  # of the response and the model's features
        self.needed[1 + model.posterior.active] = True

    def products(self, terms: Sequence[Term]) -> Iterator[Products]:
        """They are over all the model's rows."""
        passes = np.cumsum([len(term) for term in terms]) // AT_A_TIME
        for number in np.unique(passes):
            some = list(compress(terms, passes == number))
            sampled = np.hstack(list(self.design.each_block(some, lambda F: F[1:])))
            features = np.split(sampled, _edges(some))
            if len(self.rows) == len(self.model.design.y):
                cross = np.zeros((len(sampled), len(self.needed)))
                cross[:, self.needed] = sampled @ self.values[self.needed].T
                grams = [z @ z.T for z in features]
            else:
                cross, grams = self._over_all_rows(some)
            yield from map(
                Products, some, np.split(cross, _edges(some)), grams, features, strict=True
            )

    def _over_all_rows(self, terms: list[Term]) -> tuple[Array, list[Array]]:
        model, known = self.model, _known_for(self.model.design)
        partners, sizes = [None, *model.terms], [1, *map(len, model.terms)]  # None: the response

        def recalled(term: Term, partner: Term | None, size: int) -> Array:
            return known.get((term, partner), np.full((len(term), size), np.nan))

        cross = np.block(
            [[recalled(t, *each) for each in zip(partners, sizes, strict=True)] for t in terms]
        )
        wanted = np.isnan(cross).any(0) & self.needed
        if wanted.any():
            owners = np.repeat(np.arange(len(partners)), sizes)
            built = np.isin(owners, [0, *owners[wanted]])
            own = [model.terms[i - 1] for i in np.unique(owners[built])[1:]]
            count, fresh = built.sum(), [(term,) not in known for term in terms]

            def sums(F: Array) -> list[Array]:
                blocks = compress(np.split(F[count:], _edges(terms)), fresh)
                return [F[count:] @ F[:count][wanted[built]].T, *(z @ z.T for z in blocks)]

            blocks = model.design.each_block([*own, *terms], sums)
            cross[:, wanted], *grams = reduce(
                lambda a, b: [*map(np.add, a, b, strict=True)], blocks
            )
            known |= zip(((term,) for term in compress(terms, fresh)), grams, strict=True)
            for term, rows in zip(terms, np.split(cross, _edges(terms)), strict=True):
                columns = np.split(rows, np.cumsum(sizes)[:-1], axis=1)
                known |= zip(((term, partner) for partner in partners), columns, strict=True)
        return np.where(self.needed, cross, 0), [known[term,] for term in terms]


def _edges(terms: list[Term]) -> Codes:
    return np.cumsum([len(term) for term in terms])[:-1]
