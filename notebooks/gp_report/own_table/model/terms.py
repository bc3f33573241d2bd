"""The model's terms: which features each has, and their prior variances.

Hyperparameters are logarithms, each with a weak Gaussian prior: `centres` and `widths`.
Variances are relative to the response's.
"""

from functools import reduce

import numpy as np

from gp_helpers import Array

from .axes import SINES, Axis, Number

type Features = dict[int, tuple[Array, Array]]  # for each input, its curve's features and its modes


class Term:
    inputs: tuple[int, ...] = ()
    centres: Array = np.zeros(0)
    widths: Array = np.zeros(0)
    leading: np.ndarray  # which features a linear model would have

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        """Each feature's prior variance (k,), and the slopes (k, hypers) of its logarithm."""
        raise NotImplementedError

    def features(self, of_inputs: Features) -> Array:
        """The term's features (k, m)."""
        raise NotImplementedError


class Level(Term):
    leading = np.ones(1, bool)

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        return np.array([100.0]), np.zeros((1, 0))

    def features(self, of_inputs: Features) -> Array:
        return np.ones((1, of_inputs[0][0].shape[1]))


class Curve(Term):
    """A line, a smooth part with its own length scale, and a rough part for steps and kinks.

    Its hyperparameters: the line's variance, the smooth part's, that scale, and the rough part's.
    """

    centres = np.log([0.01, 0.3, 0.3, 0.002])
    widths = np.array([3.0, 3.0, 0.6, 3.5])

    def __init__(self, j: int, axis: Number, sines: int) -> None:
        self.inputs = (j,)
        self.frequencies = np.pi * (
            axis.orders[1:] - 1 if axis.few else np.arange(1, sines + 1) / 2
        )
        self.leading = np.arange(1 + len(self.frequencies)) == 0

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        line, size, scale, roughness = np.exp(hypers)
        squares = (scale * self.frequencies) ** 2
        smooth = size * 2.5 * scale * np.exp(-np.minimum(squares / 2, 200))
        rough = roughness * 10 / (9 + self.frequencies**2)
        total, slopes = smooth + rough, np.zeros((len(self.leading), 4))
        slopes[0, 0], slopes[1:, 1], slopes[1:, 3] = 1, smooth / total, rough / total
        slopes[1:, 2] = slopes[1:, 1] * (1 - squares)
        return np.append(line, total), slopes

    def features(self, of_inputs: Features) -> Array:
        return of_inputs[self.inputs[0]][0][: len(self.leading)]


class Product(Term):
    """Products of one mode from each of some inputs. With one input, a category's own effect.

    Its hyperparameters are its variance, and for each input the order at which the modes fade.
    """

    def __init__(self, inputs: tuple[int, ...], axes: list[Axis], order: int, most: int) -> None:
        self.inputs, own = inputs, [axes[j] for j in inputs]
        counts = [min(len(a.orders), order if isinstance(a, Number) else most) for a in own]
        index = np.indices(counts).reshape(len(own), -1)
        orders = np.array([axis.orders[i] for axis, i in zip(own, index, strict=True)])
        strengths = np.prod([axis.strengths[i] for axis, i in zip(own, index, strict=True)], axis=0)
        keep = np.argsort(orders.prod(0) ** 2 / strengths, kind="stable")[:most]
        self.index, self.orders, self.strengths = index[:, keep], orders[:, keep], strengths[keep]
        self.leading = (self.orders == 1).all(0)
        # The more pairs there are, the less is expected of any one.
        expected = 0.03 if len(own) == 1 else max(0.004, 0.06 / len(axes) / (len(axes) - 1))
        self.centres = np.log([expected, *[2.5] * len(own)])
        self.widths = np.array([2.5 if len(own) == 1 else 2.0, *[0.6] * len(own)])

    def variances(self, hypers: Array) -> tuple[Array, Array]:
        beyond = (self.orders / np.exp(hypers[1:, None])) ** 4
        shares = self.strengths / ((1 + beyond) ** 2).prod(0)
        shares /= shares.sum()
        by_fading = (8 * beyond / (1 + beyond)).T
        slopes = np.column_stack([np.ones(len(shares)), by_fading - shares @ by_fading])
        return np.exp(hypers[0]) * shares, slopes

    def features(self, of_inputs: Features) -> Array:
        factors = (of_inputs[j][1][i] for j, i in zip(self.inputs, self.index, strict=True))
        return reduce(np.multiply, factors)


class Probe(Product):
    """A Product to test for. Its features are bounded, so that no few rows carry the test."""

    def features(self, of_inputs: Features) -> Array:
        products = super().features(of_inputs)
        products /= 1.8
        return np.multiply(np.tanh(products, out=products), 1.8, out=products)


def own_effects(axes: list[Axis]) -> list[Term]:
    """The additive model. An input that does not vary in these rows has no term."""
    terms: list[Term] = [Level()]
    # Many inputs share a budget, since a step costs the cube of the number of features.
    budget = np.clip(len(axes[0].codes) // 4, 600, 1200)
    sines = int(np.clip(budget // len(axes), 12, SINES))
    for j, axis in enumerate(axes):
        if isinstance(axis, Number) and len(axis.orders) > 1:
            terms.append(Curve(j, axis, sines))
        elif len(axis.orders):
            terms.append(Product((j,), axes, 1, len(axis.orders)))
    return terms


def interaction(inputs: tuple[int, ...], axes: list[Axis]) -> Product:
    return (
        Product(inputs, axes, order=10, most=80)
        if len(inputs) == 2
        else Product(inputs, axes, 3, 27)
    )
