"""What a model's residuals say of terms that it lacks: their score and their information.

With the model's covariance C = s^2 inv(P) for the whitened response y, and a term's features Z,
the score is Z P y and the information is Z P Z'. Z P is Z net of what the model can mimic.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from gp_helpers import Array

from ..model.model import Model
from ..model.posterior import Posterior
from ..model.terms import Term
from .products import Products, Sample

FLAT = 1e4  # a prior variance, over the response's, that shrinks nothing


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
