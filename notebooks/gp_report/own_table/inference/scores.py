"""What a model's residuals say of terms that it lacks: their score and their information.

With the model's covariance C = s^2 inv(P) for the whitened response y, and a term's features Z,
the score is Z P y and the information is Z P Z'. Z P is Z net of what the model can mimic.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import compress

import numpy as np

from gp_helpers import Array

from ..model.axes import Codes
from ..model.model import Model
from ..model.posterior import Posterior
from ..model.terms import Term

FLAT = 1e4  # a prior variance, over the response's, that shrinks nothing
AT_A_TIME = 1500  # features in one pass over the rows, to bound the memory
SAMPLED_ROWS = 5000  # whose residuals are looked at one by one


class Null:
    """The model to test against: less the terms in `without`, and with its lines unshrunk.

    What is shrunk out of a line or a level's effect could pass for an interaction. The terms in
    `straight` keep only their lines.
    """

    def __init__(
        self, model: Model, without: Sequence[Term] = (), straight: Sequence[Term] = ()
    ) -> None:
        linear = np.concatenate([term.linear for term in model.terms])
        variances = np.where(linear, FLAT, model.posterior.variances * ~model.features_of(straight))
        variances[model.features_of(without)] = 0
        self.model, self.sample = model, replace(model.design, most_rows=SAMPLED_ROWS)
        self.posterior = Posterior(model.gram, model.design.n, variances, model.posterior.noise)
        self.residual_squares = self.posterior.misfit * self.posterior.noise  # y P y
        estimated = self.posterior.decided[linear[self.posterior.active]].sum()
        self.degrees_of_freedom = model.design.n - round(estimated)

    @cached_property
    def rows(self) -> Codes:
        return np.concatenate(self.sample.blocks)

    @cached_property
    def _sampled(self) -> Array:
        return np.hstack(list(self.sample.each_block(self.model.terms, lambda F: F)))

    @cached_property
    def basis(self) -> Array:
        """B (r, m) at the sampled rows, such that P = I - B' B."""
        return self.posterior.root @ self._sampled[1 + self.posterior.active]

    @cached_property
    def residuals(self) -> Array:
        return self._sampled[0] - self.posterior.mean @ self._sampled[1 + self.posterior.active]

    @cached_property
    def leverages(self) -> Array:
        return (self.basis**2).sum(0)

    def scores(self, terms: Sequence[Term]) -> Iterator[Score]:
        passes = np.cumsum([len(term) for term in terms]) // AT_A_TIME
        for number in np.unique(passes):
            yield from self._one_pass(list(compress(terms, passes == number)))

    def _one_pass(self, terms: list[Term]) -> Iterator[Score]:
        design, own, posterior = self.model.design, len(self.model.gram), self.posterior
        edges = np.cumsum([len(term) for term in terms])[:-1]

        def sums(F: Array, Z: Array) -> list[Array]:
            return [
                Z @ F[np.append(0, 1 + posterior.active)].T,
                *(z @ z.T for z in np.split(Z, edges)),
            ]

        sampled = np.hstack(list(self.sample.each_block(terms, lambda F: F[1:])))
        if len(self.rows) == len(design.y):
            cross, *grams = sums(self._sampled, sampled)
        else:
            blocks = design.each_block([*self.model.terms, *terms], lambda F: sums(F, F[own:]))
            cross, *grams = reduce(lambda a, b: list(map(np.add, a, b, strict=True)), blocks)
        mimicked = cross[:, 1:] @ posterior.root.T
        scores = cross[:, 0] - cross[:, 1:] @ posterior.mean
        pieces = (np.split(values, edges) for values in (mimicked, scores, sampled))
        for term, gram, M, score, Z in zip(terms, grams, *pieces, strict=True):
            yield Score(self, term, score, gram - M @ M.T, gram.diagonal().copy(), Z, M)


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
    alike = defaultdict(list)
    for term in terms:
        around = tuple(t for t in model.interactions if set(term.inputs) <= set(t.inputs))
        alike[around].append(term)
    for without, same in alike.items():
        yield from Null(model, without).scores(same)
