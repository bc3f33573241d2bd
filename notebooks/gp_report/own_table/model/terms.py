"""The model's terms: which features each has, and their prior variances.

Variances are relative to the response's. Each hyperparameter is a logarithm with a Gaussian prior.
"""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from gp_helpers import INTERCEPT_SD, Array

from .axes import Axis, Codes, Number


class Hyperprior(NamedTuple):
    typical: float
    width: float  # the standard deviation of its logarithm


# These were chosen on the benchmark's tuning tables. Its `parts` measures what each buys on others.
LINE = Hyperprior(0.01, 3.0)
SMOOTH = Hyperprior(0.3, 3.0)
LENGTH_SCALE = Hyperprior(0.3, 0.6)  # as a share of the input's range
ROUGH = Hyperprior(1 / 300, 3.5)
LEVELS = Hyperprior(0.03, 2.5)
SURFACE = Hyperprior(0.005, 2.0)
FADING = Hyperprior(2.5, 0.6)  # the order at which an interaction's modes fade
FREE = 1e10  # a variance that shrinks nothing, even at a row that has little pull
WIDE = 4.0  # a standard deviation of twice the response's, for each feature
FACTOR = (
    5  # a number with no more values than this has an effect for each, as in a factorial design
)
UNSHRUNK_FEATURES = 600
ROUGH_RATE = 3.0  # the rough part forgets over a third of the range
VANISHED = 400  # a squared frequency past which the spectral density would underflow
PAIR_FEATURES, TRIPLE_FEATURES, TRIPLE_ORDER = 48, 27, 3  # a step costs the cube of the total


class Term:
    """Feature k is the product, over the inputs, of row `index[:, k]` of each one's table."""

    inputs: tuple[int, ...]
    index: Codes
    hyperpriors: Sequence[Hyperprior] = ()

    def __len__(self) -> int:
        return self.index.shape[1]

    @property
    def linear(self) -> np.ndarray:
        """Which features a linear model would have."""
        return np.ones(len(self), bool)

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        """Each feature's prior variance (k,), and the slopes (k, hypers) of its logarithm."""
        raise NotImplementedError

    def features(self, tables: Sequence[Array], out: Array) -> None:
        """Write the features (k, m) into `out`, from each input's table at the m rows."""
        first, *others = zip(self.inputs, self.index, strict=True)
        np.take(tables[first[0]], first[1], axis=0, out=out, mode="clip")
        for j, rows in others:
            out *= tables[j][rows]


class Intercept(Term):
    inputs, index = (), np.zeros((0, 1), np.intp)

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        return np.array([INTERCEPT_SD**2]), np.zeros((1, 0))

    def features(self, tables: Sequence[Array], out: Array) -> None:
        out[:] = 1


class Curve(Term):
    """A line, a squared-exponential part along each warp, and an exponential part for kinks.

    A sine's variance is those covariances' spectral density at its frequency (R&W section 4.2).
    """

    def __init__(self, j: int, axis: Number) -> None:
        self.inputs, self.index = (j,), np.concatenate([axis.line, *axis.sines])[None]
        self.frequencies, self.warps = axis.frequencies, axis.warps
        self.hyperpriors = LINE, ROUGH, *[SMOOTH, LENGTH_SCALE] * len(axis.warps)

    @property
    def linear(self) -> np.ndarray:
        return np.arange(len(self)) == 0

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        line, roughness, *smooth = np.exp(hypers)
        count = len(self.frequencies)
        parts = np.zeros((len(self), len(hypers)))  # each variance's slopes, which add up to it
        parts[0, 0] = line
        parts[-count:, 1] = roughness * 2 * ROUGH_RATE / (ROUGH_RATE**2 + self.frequencies**2)
        for k, (size, scale) in enumerate(batched(smooth, 2, strict=True)):
            squares, own = (scale * self.frequencies) ** 2, parts[1 + k * count :][:count]
            own[:, 2 + 2 * k] = (
                size * np.sqrt(2 * np.pi) * scale / np.exp(squares.clip(max=VANISHED) / 2)
            )
            own[:, 3 + 2 * k] = own[:, 2 + 2 * k] * (1 - squares)
        variances = parts[:, :2].sum(1) + parts[:, 2::2].sum(1)
        return variances, parts / variances[:, None]

    def variance_beyond(self, hypers: Array, values: Array) -> Array:
        """The prior variance that the sines lack outside the range, as they close in on zero."""
        variances, lost = (
            self.variances(hypers)[0][1:].reshape(len(self.warps), -1),
            np.zeros(len(values)),
        )
        for own, warp in zip(variances, self.warps, strict=True):
            position = warp(values)
            outside = (position < 0) | (position > 1)
            lost[outside] += (
                own @ np.cos(2 * np.outer(self.frequencies, position[outside] + 0.5)) / 2
            )
        return lost.clip(0)


class Product(Term):
    """Products of one mode from each of some inputs. With one input, a category's own effect.

    Its hyperparameters are its variance, and for each input the order at which the modes fade.
    """

    def __init__(self, inputs: tuple[int, ...], axes: list[Axis], order: int, most: int) -> None:
        """It has the `most` smoothest products of modes up to `order`."""
        self.inputs, own = inputs, [axes[j] for j in inputs]
        picks = np.indices([min(most, int(np.sum(axis.orders <= order))) for axis in own])
        each = list(zip(own, picks.reshape(len(own), -1), strict=True))
        orders = np.array([axis.orders[i] for axis, i in each])
        strengths = np.prod([axis.strengths[i] for axis, i in each], axis=0)
        kept = np.argsort(orders.prod(0) ** 2 / strengths, kind="stable")[:most]
        self.modes = [i[kept] for _, i in each]
        self.index = np.array([axis.modes[i[kept]] for axis, i in each])
        self.orders, self.strengths = orders[:, kept], strengths[kept]
        self.hyperpriors = LEVELS if len(own) == 1 else SURFACE, *[FADING] * len(own)

    @property
    def linear(self) -> np.ndarray:
        return (self.orders == 1).all(0)

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        beyond = (self.orders / np.exp(hypers[1:, None])) ** 4
        shares = self.strengths / ((1 + beyond) ** 2).prod(0)
        shares /= shares.sum()
        by_fading = (8 * beyond / (1 + beyond)).T
        slopes = np.column_stack([np.ones(len(shares)), by_fading - shares @ by_fading])
        return np.exp(hypers[0]) * shares, slopes


class Absence(Term):
    """What it adds that a number is missing."""

    hyperpriors = (LEVELS,)

    def __init__(self, j: int, axis: Axis) -> None:
        self.inputs, self.index = (j,), axis.absence[None]

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        return np.exp(hypers), np.ones((1, 1))


class FarLines(Term):
    """From the edge of a number's other values to a far one, at whatever slope fits."""

    def __init__(self, j: int, axis: Axis) -> None:
        self.inputs, self.index = (j,), axis.far_lines[None]

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        return np.full(len(self), FREE), np.zeros((len(self), 0))


class Unshrunk(Term):
    """What a linear or a factorial model has for these inputs, under a prior too wide to matter.

    It is not flat, so that a combination with no rows gets a wide interval and not a wild value.
    """

    def __init__(self, inputs: tuple[int, ...], axes: list[Axis]) -> None:
        self.inputs, own = inputs, [axes[j] for j in inputs]
        rows = [
            axis.line if isinstance(axis, Number) and len(axis.values) > FACTOR else axis.modes
            for axis in own
        ]
        index = np.reshape(np.meshgrid(*rows, indexing="ij"), (len(own), -1))
        if index.shape[1] > UNSHRUNK_FEATURES:
            index = Product(inputs, axes, 1, UNSHRUNK_FEATURES).index
        self.index = index

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        return np.full(len(self), WIDE), np.zeros((len(self), 0))


def typical_hypers(term: Term) -> Array:
    return np.log([prior.typical for prior in term.hyperpriors])


def additive_terms(axes: list[Axis]) -> list[Term]:
    """An input that does not vary in these rows has no term."""
    terms: list[Term] = [Intercept()]
    for j, axis in enumerate(axes):
        if isinstance(axis, Number) and len(axis.modes) > 1:
            terms.append(Curve(j, axis))
        elif len(axis.modes):
            terms.append(Product((j,), axes, 1, len(axis.modes)))
        terms += filter(len, [Absence(j, axis), FarLines(j, axis)])
    return terms


def interaction(inputs: tuple[int, ...], axes: list[Axis]) -> Product:
    if len(inputs) == 2:
        return Product(inputs, axes, PAIR_FEATURES, PAIR_FEATURES)
    return Product(inputs, axes, TRIPLE_ORDER, TRIPLE_FEATURES)


def inputs_of(terms: Sequence[Term]) -> set[int]:
    return {j for term in terms for j in term.inputs}


def stacked(terms: Sequence[Term], tables: Sequence[Array]) -> Array:
    """The features (k, m) of all these terms."""
    ends = np.cumsum([len(term) for term in terms])
    features = np.empty((ends[-1], tables[0].shape[1]))
    for term, end in zip(terms, ends, strict=True):
        term.features(tables, features[end - len(term) : end])
    return features
