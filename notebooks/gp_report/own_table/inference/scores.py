"""What a model's residuals say of terms that it lacks: their score and their information.

With the model's covariance C = s^2 inv(P) for the whitened response y, and a term's features Z,
the score is Z P y and the information is Z P Z'. Z P is Z net of what the model can mimic.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from ..model.axes import Codes
from ..model.model import Model
from ..model.posterior import Posterior
from ..model.terms import Term

FLAT = 1e4  # a prior variance, over the response's, that shrinks nothing
AT_A_TIME = 1500  # features in one pass over the rows, to bound the memory
SAMPLED_ROWS = 5000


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

    def products(self, terms: Sequence[Term]) -> Iterator[Products]:
        """They are over all the model's rows."""
        passes = np.cumsum([len(term) for term in terms]) // AT_A_TIME
        for number in np.unique(passes):
            yield from self._one_pass(list(compress(terms, passes == number)))

    def _one_pass(self, terms: list[Term]) -> Iterator[Products]:
        model, edges = self.model, np.cumsum([len(term) for term in terms])[:-1]
        own = len(model.gram)
        needed = np.append(0, 1 + np.union1d(model.posterior.active, np.flatnonzero(self.linear)))

        def sums(F: Array, Z: Array) -> list[Array]:
            return [Z @ F[needed].T, *(z @ z.T for z in np.split(Z, edges))]

        sampled = np.hstack(list(self.design.each_block(terms, lambda F: F[1:])))
        if len(self.rows) == len(model.design.y):
            some, *grams = sums(self.values, sampled)
        else:
            blocks = model.design.each_block([*model.terms, *terms], lambda F: sums(F, F[own:]))
            some, *grams = reduce(lambda a, b: list(map(np.add, a, b, strict=True)), blocks)
        cross = np.zeros((len(some), own))
        cross[:, needed] = some
        return map(
            Products, terms, np.split(cross, edges), grams, np.split(sampled, edges), strict=True
        )


class Null:
    """The model to test against: less the terms in `without`, and with its lines unshrunk.

    What is shrunk out of a line or a level's effect could pass for an interaction. The terms in
    `straight` keep only their lines.
    """

    def __init__(
        self, sample: Sample, without: Sequence[Term] = (), straight: Sequence[Term] = ()
    ) -> None:
        self.model = model = sample.model
        self.rows, self.values = sample.rows, sample.values
        shrunk = model.posterior.variances * ~model.features_of(straight)
        variances = np.where(sample.linear, FLAT, shrunk) * ~model.features_of(without)
        self.posterior = Posterior(model.gram, model.design.n, variances, model.posterior.noise)
        self.residual_squares = self.posterior.misfit * self.posterior.noise  # y P y
        estimated = self.posterior.decided[sample.linear[self.posterior.active]].sum()
        self.degrees_of_freedom = model.design.n - round(estimated)

    @cached_property
    def basis(self) -> Array:
        """B (r, m) at the sampled rows, such that P = I - B' B."""
        return self.posterior.whitened(self.values[1:])

    @cached_property
    def residuals(self) -> Array:
        return self.values[0] - self.posterior.mean @ self.values[1 + self.posterior.active]

    @cached_property
    def leverages(self) -> Array:
        return np.einsum("rm,rm->m", self.basis, self.basis)

    def score(self, products: Products) -> Score:
        term, cross, gram, features = products
        mimicked = self.posterior.whitened(cross[:, 1:].T).T
        score = cross[:, 0] - cross[:, 1 + self.posterior.active] @ self.posterior.mean
        information = gram - mimicked @ mimicked.T
        return Score(self, term, score, information, gram.diagonal(), features, mimicked)


@dataclass(frozen=True, eq=False)
class Score:
    null: Null
    term: Term
    score: Array  # (k,)
    information: Array  # (k, k)
    squares: Array  # (k,): the information's diagonal, were there no model to be net of
    features: Array  # (k, m), at the null's sampled rows
    mimicked: Array  # (k, r): the features' parts along the null's basis

    @cached_property
    def net_features(self) -> Array:
        return self.features - self.mimicked @ self.null.basis


def scores_of(model: Model, terms: Sequence[Term]) -> Iterator[Score]:
    """Each term's, against the model less any terms that contain it (Nelder's marginality)."""
    sample, inside = Sample(model), model.interactions

    def around(term: Term) -> list[int]:
        return [k for k, other in enumerate(inside) if set(term.inputs) <= set(other.inputs)]

    products = sample.products(sorted(terms, key=around))
    for without, same in groupby(products, lambda one: around(one.term)):
        yield from map(Null(sample, [inside[k] for k in without]).score, same)
