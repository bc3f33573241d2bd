"""A sum of terms, fitted to a design: Duvenaud's additive GP, centred as in Lu et al. (2022)."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from gp_helpers import Array

from ...threads import side_by_side
from .axes import Codes
from .design import BLOCK, Design, stacked
from .posterior import Posterior, most_probable
from .terms import Features, Product, Term, own_effects

LOG_ODDS_SD = 2.0  # stands in for the response's standard deviation when that is 0 or 1


@dataclass(frozen=True)
class Model:
    """Fitted to (y - centre) / scale. It answers in y's units, or in log odds for `outcomes`."""

    design: Design
    terms: list[Term]
    gram: Array
    hypers: Array
    posterior: Posterior
    score: float  # the log probability of the standardised response, with the hyperpriors'
    centre: float
    scale: float
    outcomes: Array | None

    @classmethod
    def additive(cls, design: Design, binary: bool = False) -> Model:
        y, terms = design.y, own_effects(design.axes)
        centre, scale = (0.0, LOG_ODDS_SD) if binary else (y.mean(), y.std() or 1.0)
        design = (
            _working(design, y, np.zeros(len(y)))
            if binary
            else replace(design, y=(y - centre) / scale)
        )
        start = np.concatenate([[np.log(1.0 if binary else 0.2)], *(t.centres for t in terms)])
        gram = design.gram(terms)
        found = most_probable(gram, len(y), terms, start, binary)
        return cls(design, terms, gram, *found, centre, scale, y if binary else None)._settled()

    def _refitted(self, design: Design, terms: list[Term], gram: Array, start: Array) -> Model:
        found = most_probable(gram, len(design.y), terms, start, self.outcomes is not None)
        outcomes = None if self.outcomes is None else self.outcomes[: len(design.y)]
        return Model(design, terms, gram, *found, self.centre, self.scale, outcomes)

    def _settled(self) -> Model:
        """For a 0/1 response, Laplace's approximation: reweight the rows until the fit is still."""
        model = self
        for _ in range(0 if self.outcomes is None else 12):
            assert self.outcomes is not None
            before = model.fitted
            model = model.on(_working(model.design, self.outcomes, before))
            if np.abs(expit(model.fitted) - expit(before)).max() < 0.01:
                break
        return model

    def on(self, design: Design) -> Model:
        return self._refitted(design, self.terms, design.gram(self.terms), self.hypers)

    def plus(self, new: Sequence[Term]) -> Model:
        terms = [*self.terms, *new]
        start = np.concatenate([self.hypers, *(term.centres for term in new)])
        return self._refitted(
            self.design, terms, self.design.gram(terms, self.gram), start
        )._settled()

    def less(self, term: Term) -> Model:
        kept = np.append(0, 1 + np.flatnonzero(self.owners != self.terms.index(term)))
        hypers = [self.hypers[:1], *(self.hypers_of(t) for t in self.terms if t is not term)]
        terms = [t for t in self.terms if t is not term]
        return self._refitted(
            self.design, terms, self.gram[np.ix_(kept, kept)], np.concatenate(hypers)
        )

    def hypers_of(self, term: Term) -> Array:
        first = 1 + sum(len(t.centres) for t in self.terms[: self.terms.index(term)])
        return self.hypers[first : first + len(term.centres)]

    @property
    def owners(self) -> Codes:
        """For each feature, its term's place."""
        return np.repeat(np.arange(len(self.terms)), [len(term.leading) for term in self.terms])

    @property
    def interactions(self) -> list[Product]:
        return [term for term in self.terms if isinstance(term, Product) and len(term.inputs) > 1]

    @property
    def log_prob(self) -> float:
        """In y's own units, so that it can be compared between scales."""
        return self.score + self.design.log_jacobian - len(self.design.y) * np.log(self.scale)

    @property
    def noise_sd(self) -> float:
        """Of one row about the fit, with any part that it shares with other rows."""
        r = self.design.correlation
        independent = 1 - r**2 if self.design.groups is None else 1 - r
        return self.scale * np.sqrt(self.posterior.noise / independent)

    def _active(self, of_inputs: Features) -> Array:
        return stacked(self.terms, of_inputs)[self.posterior.active]

    @cached_property
    def fitted(self) -> Array:
        """At the design's rows, in its order."""

        def block(span: slice) -> Array:
            return self.posterior.mean @ self._active(self.design.of_inputs(span))

        return self.centre + self.scale * np.concatenate([*side_by_side(block, self.design.spans)])

    def leverages(self, rows: Codes) -> Array:
        """How far each of these rows pulls the fit towards itself, were it independent."""
        blocks = np.array_split(rows, 1 + len(rows) // BLOCK)
        whitened = (self.posterior.root @ self._active(self.design.of_inputs(b)) for b in blocks)
        pulls = np.concatenate([(F * F).sum(0) for F in whitened])
        return (pulls * self.posterior.noise * (self.scale / self.noise_sd) ** 2).clip(max=0.999)

    def left_out(self, rows: Codes) -> Array:
        """The fit at each of these rows, had that row been left out (R&W 5.12)."""
        y = self.centre + self.scale * self.design.y[rows]
        return y - (y - self.fitted[rows]) / (1 - self.leverages(rows))

    def prior_root(self, x: Array) -> Array:
        """F (k, m), such that F' F is the prior covariance of the inputs' own effects at x."""
        own = [len(self.terms[owner].inputs) == 1 for owner in self.owners[self.posterior.active]]
        sds = np.sqrt(self.posterior.variances[self.posterior.active])[own]
        return np.hstack([F[own] for F in self._at(x, None)]) * sds[:, None]

    def _at(self, x: Array, inputs: Collection[int] | None, level: bool = True) -> Iterator[Array]:
        wanted = np.array([inputs is None or set(t.inputs) <= set(inputs) for t in self.terms])
        wanted[0] = level
        for block in np.array_split(x, 1 + len(x) // BLOCK):
            F = self._active({j: a.features(block[:, j]) for j, a in enumerate(self.design.axes)})
            yield F * wanted[self.owners[self.posterior.active], None]

    def predict(self, x: Array, inputs: Collection[int] | None = None) -> Array:
        """Means at x (m, p); given `inputs`, from their terms alone, with the rest at average."""
        means = [self.posterior.mean @ F for F in self._at(x, inputs)]
        return self.centre + self.scale * np.concatenate(means)

    def effect(self, x: Array, j: int) -> tuple[Array, Array]:
        """Input j's own effect at x, about its average; and that effect's standard deviation."""
        means = [self.posterior.mean @ F for F in self._at(x, [j], level=False)]
        return self.scale * np.concatenate(means), self.sd(x, [j], level=False)

    def sd(self, x: Array, inputs: Collection[int] | None = None, level: bool = True) -> Array:
        """Posterior standard deviations of `predict`'s means."""
        variances = [((self.posterior.root @ F) ** 2).sum(0) for F in self._at(x, inputs, level)]
        return self.scale * np.sqrt(self.posterior.noise * np.concatenate(variances))


def _working(design: Design, outcomes: Array, log_odds: Array) -> Design:
    """The weighted least-squares problem that is one Newton step of a logistic regression.

    A row that the fit gets badly wrong is given more weight, which stops the step overshooting.
    """
    chances = expit(log_odds)
    weights = np.maximum(chances * (1 - chances), np.maximum(np.abs(outcomes - chances) / 8, 1e-6))
    y = (log_odds + (outcomes - chances) / weights) / LOG_ODDS_SD
    return replace(design, y=y, weights=weights * LOG_ODDS_SD**2)
