"""The model that predicts: a weighted mean of others, and intervals from its own past errors."""

from typing import Protocol

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit, stdtrit

from gp_helpers import Array

from ...threads import side_by_side
from .axes import Category
from .joint import KERNELS, JointGP, Kernel
from .model import Model
from .terms import Product

BLEND = "blended GP"
ROWS = 6000  # the joint GPs, the weights and the intervals go by a sample of this many
EVENNESS = 8  # a pull towards equal weights, worth this many rows for each input past two


class Member(Protocol):
    def predict(self, x: Array) -> Array: ...


class Exponential:
    """A model of log y, as a model of the mean of y (Duan's smearing)."""

    def __init__(self, model: Member, left_out: Array, y: Array) -> None:
        self.model, self.ceiling = model, np.log(y.max()) + 2
        medians = np.exp(left_out.clip(max=self.ceiling))
        self.smear = y.sum() / medians.sum()
        self.left_out = self.smear * medians

    def predict(self, x: Array) -> Array:
        return self.smear * np.exp(self.model.predict(x).clip(max=self.ceiling))


class Blend:
    """Weighs sums of terms, fitted to y and perhaps to its logarithm, against joint GPs."""

    name = BLEND

    def __init__(self, x: Array, y: Array, recorded: Model, logged: Model | None = None) -> None:
        self.main, rows = logged or recorded, np.random.default_rng(0).permutation(len(y))[:ROWS]
        (n, p), everything, x, y = x[rows].shape, len(y), x[rows], y[rows]
        plans: dict[str, tuple[Model, Kernel | None]] = {}
        for terms in filter(None, (recorded, logged)):
            scale = ", in logs" * (terms is logged)
            plans[f"sum of terms{scale}"] = terms, None
            if p > 1 and terms.design.groups is None:  # a joint GP would learn groups by heart
                for name in KERNELS if terms is self.main else ["rough"]:
                    plans[f"{name} joint GP{scale}"] = terms, KERNELS[name]

        def fit(plan: tuple[Model, Kernel | None]) -> tuple[Member, Array, float]:
            """A member, its left-out means, and by what factor those flatter it."""
            terms, kernel = plan
            member: Member = terms
            if kernel:
                member = joint = JointGP(kernel, terms, x, np.log(y) if terms is logged else y)
                left_out, picks = joint.left_out, 0.0
            else:  # its pairs were picked, from many, with every row in view
                left_out = terms.left_out(rows)
                picks = 3 * np.log(max(p * (p - 1) / 2, 1)) * len(terms.interactions)
            if terms is logged:
                member = exponential = Exponential(member, left_out, y)
                left_out = exponential.left_out
            return member, left_out, np.sqrt(1 + picks / everything)

        fitted, left_outs, flattery = zip(*side_by_side(fit, plans.values()), strict=True)
        members, errors = dict(zip(plans, fitted, strict=True)), y - np.array(left_outs)
        weights = _least_error(errors.T * flattery, EVENNESS * max(p - 2, 0), bool(logged))
        self.weights = {name: w for name, w in zip(members, weights, strict=True) if w}
        self.members = {name: members[name] for name in self.weights}
        self.averaging = members[f"sum of terms{', in logs' * bool(logged)}"]
        self.flattery = weights @ flattery * np.sqrt(1 + 3 * p / n)  # for the hyperparameters too

        # Errors are often larger where the response is, so their size is learnt from its level.
        residuals = weights @ errors
        means, standard = y - residuals, residuals * np.sqrt(1 - self.main.leverages(rows))
        bins = np.array_split(np.argsort(means), np.clip(n // 50, 1, 12))
        self.levels = np.array([means[some].mean() for some in bins])
        self.spreads = np.array([np.abs(standard[some]).mean() + 1e-4 * y.std() for some in bins])
        self.standard = standard / np.interp(means, self.levels, self.spreads)

    def predict(self, x: Array) -> Array:
        weights = np.tile(list(self.weights.values()), (len(x), 1))
        for k, member in enumerate(self.members.values()):
            terms = member.model if isinstance(member, Exponential) else member
            if isinstance(terms, Model):  # pairs can swing widely where they have no rows to go by
                weights[:, k] /= 1 + (terms.sd(x) / terms.noise_sd) ** 2
        means = np.column_stack([member.predict(x) for member in self.members.values()])
        blended, new = np.average(means, axis=1, weights=weights), self._unseen(x).any(1)
        if new.any():  # only the sum of terms knows what the average level is
            blended[new] = self.averaging.predict(x[new])
        return blended

    def _unseen(self, x: Array) -> Array:
        """Which cells hold a level that the fit has not seen."""
        pairs = zip(self.main.design.axes, x.T, strict=True)
        return np.column_stack([isinstance(a, Category) & ~np.isin(v, a.values) for a, v in pairs])

    def interval(self, x: Array, level: float) -> Array:
        """Limits (m, 2) for new responses."""
        means, n = self.predict(x), len(self.standard)
        spreads = np.interp(means, self.levels, self.spreads)
        doubts, unseen = self.main.sd(x) ** 2, self._unseen(x)
        # A new level's effect is known only to be like the others'.
        for term in self.main.terms[1:]:
            if isinstance(term, Product):
                variance = self.main.scale**2 * np.exp(self.main.hypers_of(term)[0])
                doubts += variance * unseen[:, term.inputs].any(1)
        spreads *= self.flattery * np.sqrt(1 + doubts / self.main.noise_sd**2)
        tail, freedom = (1 - level) / 2, max(n - len(self.main.terms), 1)
        reach = stdtrit(freedom, 1 - tail)
        if n < 100:
            ends = np.array([-reach, reach]) * np.sqrt(np.mean(self.standard**2))
        else:  # the errors' own quantiles, as far out as there are errors to go by
            seen = max(tail, 3 / n)
            ends = np.quantile(self.standard, [seen, 1 - seen], method="weibull")
            ends *= reach / stdtrit(freedom, 1 - seen)
        return means[:, None] + spreads[:, None] * ends


class Chances:
    """What a Blend offers, for a 0/1 response."""

    name = BLEND

    def __init__(self, main: Model) -> None:
        self.main, self.weights = main, {"sum of terms, in log odds": 1.0}

    def predict(self, x: Array) -> Array:
        """Probabilities, drawn in where the log odds are uncertain."""
        return expit(self.main.predict(x) / np.sqrt(1 + np.pi * self.main.sd(x) ** 2 / 8))

    def interval(self, x: Array, level: float) -> Array:
        """Both outcomes, unless one alone has that chance."""
        chances = self.predict(x)
        return np.column_stack([chances >= level, chances > 1 - level]).astype(float)


def _least_error(errors: Array, evenness: float, long_tailed: bool) -> Array:
    """Weights that are not negative and sum to one, for the columns of errors (n, k)."""
    if long_tailed:  # or a few rows would decide them
        errors = errors / np.sqrt(np.abs(errors).mean(1, keepdims=True) + np.abs(errors).mean())
    (n, k), least = errors.shape, np.sqrt((errors**2).sum(0).min()) or 1.0
    rows = np.vstack([errors / least, np.sqrt(evenness / n) * np.eye(k), np.ones(k)])
    weights = nnls(rows, np.append(np.zeros(n + k), 1))[0]
    weights[weights < 0.02 * weights.sum()] = 0
    return weights / weights.sum()
