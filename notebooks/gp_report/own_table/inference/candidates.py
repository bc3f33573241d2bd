"""The shapes in which each pair or triple of inputs is tested for interaction."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, product

import numpy as np

from ..model.axes import Axis, Codes, Number
from ..model.terms import Product, Term

# Each shape's weight in the combined test. Most real interactions are close to a plain product.
PRODUCT, RANKS, CORNERS, SMOOTH, RIPPLED = 0.24, 0.18, 0.24, 0.3, 0.04
MOST_FEATURES = 64  # in one shape. Only categories have so many; their rarest cells go untested
# Time goes with the number of features, so the smooth shape has fewer among more candidates:
# up to this many of them, each input brings this many modes.
PAIR_ORDERS = {3: 8, 66: 5, np.inf: 3}
TRIPLE_ORDERS = {4: 3, 35: 2, np.inf: 1}
MOST_INPUTS_FOR_TRIPLES = 20  # 1,140 triples


class Candidate(Term):
    """All the features of one interaction's shapes. `shapes` maps their places to a weight."""

    def __init__(self, inputs: tuple[int, ...], axes: list[Axis], order: int) -> None:
        self.inputs, own = inputs, [axes[j] for j in inputs]
        places: dict[tuple[int, ...], int] = {}

        def place(index: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
            return tuple(places.setdefault(feature, len(places)) for feature in index)

        # A category has the same contrasts in every shape.
        plain = Product(inputs, axes, 1, MOST_FEATURES).index.tolist()

        def with_numbers_as(rows: Iterable[Codes]) -> tuple[int, ...]:
            index = [
                [int(row[0])] * len(contrasts) if isinstance(axis, Number) else contrasts
                for axis, row, contrasts in zip(own, rows, plain, strict=True)
            ]
            return place(zip(*index, strict=True))

        self.shapes: dict[tuple[int, ...], float] = defaultdict(float)
        self.product = with_numbers_as(axis.line for axis in own)
        self.shapes[self.product] += PRODUCT
        self.shapes[with_numbers_as(axis.rank for axis in own)] += RANKS
        if len(inputs) == 2:
            corners = list(product(*map(_sides, own)))
            for corner in corners:
                self.shapes[with_numbers_as(corner)] += CORNERS / len(corners)

        # The prior of a surface whose slope is white noise. It is over the inputs' ranks, so that a
        # few far rows cannot make up a mode by themselves.
        smooth = Product(inputs, axes, order, MOST_FEATURES)
        by_rank = (axis.rank_modes[i].tolist() for axis, i in zip(own, smooth.modes, strict=True))
        self.smooth = place(zip(*by_rank, strict=True))
        shares = smooth.strengths / (smooth.orders**2).sum(0)
        self.shares, self.bends = shares / shares.sum(), not smooth.linear.all()
        self.index = np.array(list(places)).T


def _sides(axis: Axis) -> list[Codes]:
    """A hinge above the median and one below it, unless there are only two values."""
    bends = isinstance(axis, Number) and len(axis.modes) > 1
    return [axis.hinges[:1], axis.hinges[1:]] if bends else [axis.line]


def pairs_of(axes: list[Axis], wanted: list[tuple[int, ...]] | None = None) -> list[Candidate]:
    every = combinations(range(len(axes)), 2)
    return _candidates(axes, every if wanted is None else wanted, PAIR_ORDERS)


def triples_of(axes: list[Axis]) -> list[Candidate]:
    if len(axes) > MOST_INPUTS_FOR_TRIPLES:
        return []
    return _candidates(axes, combinations(range(len(axes)), 3), TRIPLE_ORDERS)


def _candidates(
    axes: list[Axis], sets: Iterable[tuple[int, ...]], orders: dict[float, int]
) -> list[Candidate]:
    varying = [inputs for inputs in sets if all(len(axes[j].modes) for j in inputs)]
    order = next(order for most, order in orders.items() if len(varying) <= most)
    return [Candidate(inputs, axes, order) for inputs in varying]
