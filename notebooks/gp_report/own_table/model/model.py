"""The model: link(mean) = a sum of centred terms, with a likelihood and a noise structure.

The sum is the additive Gaussian process of Duvenaud et al. (2011), centred as in Lu et al. (2022).
A likelihood that is not Gaussian is fitted by penalised quasi-likelihood (Breslow and Clayton,
1993): weighted least squares on a working response, repeated until the fit is still.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize_scalar

from gp_helpers import Array

from ...sampling import sample_cases
from ...threads import side_by_side
from .axes import Axis, Codes, Number
from .design import Design
from .gaps import Gaps
from .likelihoods import Bernoulli, Likelihood
from .noise import BLOCK, Noise
from .posterior import Posterior
from .search import LEAST_NOISE, Optimum, most_probable
from .terms import Absence, Curve, Product, Term, additive_terms, stacked, typical_hypers

FIRST_NOISE = 0.2  # as a share of the response's variance: where the search starts
LINK_SD = 2.0  # stands in for the response's standard deviation on the scale of a link
STILL = 0.02  # the fit is still when it moves by this share of the noise (root mean square)
MOST_ITERATIONS = 25  # as in R's glm
LEAST_KEPT = 1e-3  # of a row's noise in its residual; less is rounding
SAMPLED_CASES = 6000  # for the joint GPs, the blend's weights and the intervals
LONGEST_MOVE = 5.0  # on a link's scale, in one iteration: Newton's method can overshoot


@dataclass(frozen=True, eq=False)
class Data:
    """`sizes` are each row's trials or exposure, and y is then a share or a rate."""

    gaps: Gaps
    y: Array
    sizes: Array
    counted: bool = False  # whether y times its size is a count, whose dispersion may be just 1

    @property
    def axes(self) -> list[Axis]:
        return self.gaps.axes

    @property
    def x(self) -> Array:
        return self.gaps.x


@dataclass(frozen=True, eq=False)
class Model:
    """It works on (working response - centre) / scale, and answers on its likelihood's scale."""

    data: Data
    likelihood: Likelihood
    noise: Noise
    terms: list[Term]
    centre: float
    scale: float
    design: Design  # the weighted least-squares problem that was solved last
    unit_noise: float  # the design's noise at a dispersion of 1
    gram: Array
    start: Array  # of the search for the hyperparameters

    @classmethod
    def additive(cls, data: Data, likelihood: Likelihood, noise: Noise) -> Model:
        fit, terms = (
            likelihood.start(data.y, data.sizes * noise.layout.counts),
            additive_terms(data.axes),
        )
        weights = noise.layout.counts / noise.sds**2
        centre = np.average(fit, weights=weights)
        spread = np.average((fit - centre) ** 2, weights=weights) ** 0.5
        scale = LINK_SD if likelihood.iterates else spread or 1.0
        design, unit = _linearised(data, likelihood, noise, fit, centre, scale)
        start = np.concatenate([[np.log(FIRST_NOISE)], *map(typical_hypers, terms)])
        gram = design.gram(terms)
        return cls(data, likelihood, noise, terms, centre, scale, design, unit, gram, start)._still(
            fit
        )

    @cached_property
    def optimum(self) -> Optimum:
        start, known = self.start.copy(), isinstance(self.likelihood, Bernoulli)
        if known:
            start[0] = np.log(self.unit_noise)
        return most_probable(self.gram, self.design.n, self.terms, start, known)

    @property
    def posterior(self) -> Posterior:
        return self.optimum.posterior

    def _about(self, fit: Array, noise: Noise, most_rows: int | None = None) -> Model:
        design, unit = _linearised(self.data, self.likelihood, noise, fit, self.centre, self.scale)
        design = replace(design, most_rows=most_rows)
        gram, hypers = design.gram(self.terms), self.optimum.hypers
        return replace(self, noise=noise, design=design, unit_noise=unit, gram=gram, start=hypers)

    def _still(self, before: Array) -> Model:
        """Iterate, from a model that was linearised about the fit `before`."""
        model = self
        for _ in range(MOST_ITERATIONS if self.likelihood.iterates else 0):
            moves = model.fitted - before
            if np.average((moves / model.sds) ** 2, weights=self.counts) < STILL**2:
                break
            before = before + moves.clip(-LONGEST_MOVE, LONGEST_MOVE)
            model = model._about(before, model.noise)
        return model

    def with_noise(self, noise: Noise) -> Model:
        return self._about(self.fitted, noise)._still(self.fitted)

    def on_about(self, most_rows: int) -> Model:
        """The same model, fitted to no more than about this many rows."""
        is_small = len(self.data.y) <= most_rows
        return self if is_small else self._about(self.fitted, self.noise, most_rows)

    def log_prob_with(self, noise: Noise, most_rows: int) -> float:
        """Of the working response at some rows: for choosing between noise structures."""
        model = self._about(self.fitted, noise, most_rows)
        return model.optimum.log_prob + model.design.log_jacobian

    def plus(self, new: Sequence[Term]) -> Model:
        terms = [*self.terms, *new]
        hypers = np.concatenate([self.optimum.hypers, *map(typical_hypers, new)])
        return self._with_terms(terms, self.design.gram(terms, self.gram), hypers)

    def less(self, term: Term) -> Model:
        kept = np.append(0, 1 + np.flatnonzero(~self.features_of([term])))
        terms = [t for t in self.terms if t is not term]
        hypers = np.concatenate([self.optimum.hypers[:1], *map(self.hypers_of, terms)])
        return self._with_terms(terms, self.gram[np.ix_(kept, kept)], hypers)

    def _with_terms(self, terms: list[Term], gram: Array, hypers: Array) -> Model:
        model = replace(self, terms=terms, gram=gram, start=hypers)
        return model._still(self.fitted) if self.likelihood.iterates else model

    def hypers_of(self, term: Term) -> Array:
        first = 1 + sum(len(t.hyperpriors) for t in self.terms[: self.terms.index(term)])
        return self.optimum.hypers[first : first + len(term.hyperpriors)]

    def features_of(self, terms: Collection[Term]) -> np.ndarray:
        """Which of the model's features belong to these terms."""
        return np.repeat([term in terms for term in self.terms], list(map(len, self.terms)))

    @property
    def interactions(self) -> list[Product]:
        return [term for term in self.terms if isinstance(term, Product) and len(term.inputs) > 1]

    @property
    def counts(self) -> Array:
        return self.noise.layout.counts

    @property
    def noise_sd(self) -> float:
        """Of a typical row about the fit, with any part that it shares with other rows."""
        return self.scale * np.sqrt(self.posterior.noise)

    @property
    def sds(self) -> Array:
        """The same for each row."""
        return self.noise_sd * self.design.noise.sds

    @property
    def working(self) -> Array:
        return self.centre + self.scale * self.design.y

    @cached_property
    def fitted(self) -> Array:
        """The sum of terms at each training row."""
        blocks = np.array_split(np.arange(len(self.data.y)), 1 + len(self.data.y) // BLOCK)

        def block(rows: Codes) -> Array:
            return self._sum(stacked(self.terms, self.design.tables(rows)))

        return self.centre + np.concatenate([*side_by_side(block, blocks)])

    def _sum(self, features: Array) -> Array:
        return self.scale * self.posterior.mean @ features[self.posterior.active]

    def leverages(self, rows: Codes) -> Array:
        """How far one case at each of these rows pulls the fit towards itself."""
        blocks = np.array_split(rows, 1 + len(rows) // BLOCK)
        pulls = side_by_side(
            lambda block: self.posterior.leverages(stacked(self.terms, self.design.tables(block))),
            blocks,
        )
        return np.concatenate([*pulls]) / self.design.noise.sds[rows] ** 2

    @cached_property
    def all_leverages(self) -> Array:
        return self.leverages(np.arange(len(self.data.y)))

    @cached_property
    def residuals(self) -> Array:
        """Of the working response, each scaled to the noise that it would have were that even."""
        kept = 1 - self.all_leverages
        weights = self.noise.sds / self.design.noise.sds
        return weights * (self.working - self.fitted) / np.sqrt(kept.clip(min=LEAST_KEPT))

    def some_cases(self, but: Codes) -> Codes:
        """The rows of a sample of the cases, in a random order. None is among `but`."""
        counts = self.counts.astype(int)
        counts[but] = 0
        return sample_cases(counts, SAMPLED_CASES)

    def left_out(self, rows: Codes | slice) -> Array:
        """The fit at each of these rows, had one case there been left out (R&W 5.12)."""
        pulls = self.all_leverages[rows] if isinstance(rows, slice) else self.leverages(rows)
        kept = (1 - pulls).clip(min=LEAST_KEPT)
        return self.working[rows] - (self.working - self.fitted)[rows] / kept

    def _features(self, x: Array, terms: Collection[Term] | None) -> Iterator[Array]:
        wanted = self.features_of(self.terms if terms is None else terms)[:, None]
        for block in np.array_split(x, 1 + len(x) // BLOCK):
            yield stacked(self.terms, self._tables(block)) * wanted

    def _tables(self, x: Array) -> list[Array]:
        return self.data.gaps.averaged(x, lambda axis, values: axis.features(values))

    @property
    def coefficients(self) -> Array:
        """Of all the features, on the likelihood's scale."""
        coefficients = np.zeros(len(self.gram) - 1)
        coefficients[self.posterior.active] = self.scale * self.posterior.mean
        return coefficients

    def lines(self, x: Array) -> Array:
        """R (k, m) such that R' R is the prior covariance of the inputs' own lines and levels."""
        tables, rows = self.data.gaps.averaged(x, lambda axis, values: axis.linear(values)), []
        for term in (term for term in self.terms if len(term.inputs) == 1 and term.hyperpriors):
            (j,), variances = term.inputs, term.variances(self.hypers_of(term))[0]
            sds = np.sqrt(variances[term.linear])[:, None]
            own = tables[j][-len(sds) :] if isinstance(term, Absence) else tables[j][: len(sds)]
            rows.append(sds * own)
        return np.vstack([np.zeros((0, len(x))), *rows])

    def terms_within(self, inputs: Collection[int]) -> list[Term]:
        """Those that involve no other input. Their sum has the other inputs at their average."""
        return [term for term in self.terms if set(term.inputs) <= set(inputs)]

    def predict(self, x: Array, terms: Collection[Term] | None = None) -> Array:
        """The posterior mean of the sum of all the terms, or of some, at x (m, p)."""
        level = self.centre if terms is None or self.terms[0] in terms else 0.0
        return level + np.concatenate([self._sum(F) for F in self._features(x, terms)])

    def sd(self, x: Array, terms: Collection[Term] | None = None) -> Array:
        """The posterior standard deviation of that sum."""
        leverages = np.concatenate([self.posterior.leverages(F) for F in self._features(x, terms)])
        variances = self.posterior.noise * leverages
        for term in self.terms if terms is None else terms:
            variances += self._unrepresented(term, x)
        return self.scale * np.sqrt(variances)

    def leverages_at(self, x: Array) -> Array:
        """The posterior's variance there, over the noise of a new row with an exposure of 1."""
        fit = self.predict(x)
        weights = self.likelihood.weights(fit)
        return self.sd(x) ** 2 * weights * self.unit_noise / self.posterior.noise

    def gap_sds(self, x: Array) -> Array:
        """How many times as noisy each row is for the inputs that it lacks."""
        variances = self._gap_variances(x)
        return np.sqrt(1 + variances / self._complete_noise) if variances.any() else 1 + variances

    def _gap_variances(self, x: Array) -> Array:
        """Of the sum of terms, over the values that each missing input could have."""
        gaps, variances = self.data.gaps, np.zeros(len(x))
        incomplete = np.flatnonzero(np.isnan(x).any(1))
        weights = self.coefficients
        for block in np.array_split(incomplete, 1 + len(incomplete) // BLOCK):
            tables = self._tables(x[block]) if len(block) else []
            for j, rows, chances in gaps.of(x[block]):
                sums = np.zeros(chances.shape)
                for term in (term for term in self.terms if j in term.inputs):
                    index = dict(zip(term.inputs, term.index, strict=True))
                    own = gaps.tables[j][index.pop(j)].T * weights[self.features_of([term])]
                    others = [tables[k][np.ix_(places, rows)] for k, places in index.items()]
                    sums += own @ np.prod(others, axis=0) if others else own.sum(1)[:, None]
                variances[block[rows]] += (chances * (sums - (chances * sums).sum(0)) ** 2).sum(0)
        return variances

    @cached_property
    def _complete_noise(self) -> float:
        """The most probable variance for a row that lacks nothing."""
        if not self.data.gaps.any:
            return self.noise_sd**2
        rows = sample_cases(self.counts.astype(int), SAMPLED_CASES)
        squares, extra = self.residuals[rows] ** 2, self._gap_variances(self.data.x[rows])

        def loss(log_share: float) -> float:
            variances = self.noise_sd**2 * np.exp(log_share) + extra
            return (np.log(variances) + squares / variances).sum()

        return self.noise_sd**2 * np.exp(minimize_scalar(loss, bounds=np.log([LEAST_NOISE, 1])).x)

    def _unrepresented(self, term: Term, x: Array) -> Array | float:
        """The prior variance that a term's features lack: beyond the data, or at a new level."""
        axes = self.data.axes
        if not term.hyperpriors:
            return 0.0
        if isinstance(term, Curve):
            return term.variance_beyond(self.hypers_of(term), x[:, term.inputs[0]])
        unseen = [
            ~np.isin(x[:, j], axes[j].values)
            for j in term.inputs
            if not isinstance(axes[j], Number)
        ]
        return np.exp(self.hypers_of(term)[0]) * np.any(unseen, axis=0) if unseen else 0.0


def _linearised(
    data: Data, likelihood: Likelihood, noise: Noise, fit: Array, centre: float, scale: float
) -> tuple[Design, float]:
    """The least-squares problem about this fit, and its noise at a dispersion of 1."""
    working, weights = likelihood.working(data.y, fit), likelihood.weights(fit) * data.sizes
    typical = np.average(weights, weights=noise.layout.counts)
    weighted = replace(noise, sds=noise.sds * np.sqrt(typical / weights))
    return Design(data.gaps, (working - centre) / scale, weighted), 1 / (typical * scale**2)
