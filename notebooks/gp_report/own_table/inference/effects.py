"""How much: fitted means, slopes and differences, averaged over the rows, with 95% intervals.

They come from the model that gave the verdict, with two changes. It always has a term for the two
inputs in question. And what a linear or factorial model would estimate is not shrunk, since a
shrunk effect's interval would miss too often.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from gp_helpers import Array

from ..model.averages import Averager, Averages
from ..model.axes import Number
from ..model.likelihoods import LOG, LOG_ODDS, LogNormal
from ..model.model import Model
from ..model.terms import Term, Unshrunk, interaction
from .study import Study
from .uncertainty import margins

NORMAL = 1.96  # standard deviations in half of a 95% interval


class Estimates(NamedTuple):
    """Arrays (values of `by`, values of the input)."""

    estimate: Array
    low: Array
    high: Array


class Effects:
    def __init__(self, study: Study) -> None:
        self.study, self._average = study, Averager()
        self._models: dict[tuple[int, ...], Model] = {}

    @cached_property
    def _with_lines(self) -> Model:
        axes = self.study.data.axes
        lines = [Unshrunk((j,), axes) for j in range(len(axes))]
        return self.study.findings.model.plus([line for line in lines if len(line)])

    def model(self, j: int, by: int | None) -> Model:
        model, axes = self._with_lines, self.study.data.axes
        if by is None or not len(lines := Unshrunk(pair := (min(j, by), max(j, by)), axes)):
            return model
        if pair not in self._models:
            new: list[Term] = [lines]
            if pair not in (term.inputs for term in model.interactions):
                new.append(interaction(pair, axes))
            self._models[pair] = model.plus(new)
        return self._models[pair]

    def grid(self, j: int, values: Array, by: int | None, settings: Array) -> Averages:
        """Means at each value of input j, for the first setting of `by`, then the next."""
        chosen = {j: np.tile(values, len(settings))}
        chosen |= {} if by is None else {by: np.repeat(settings, len(values))}
        return self._average(self.model(j, by), chosen)

    def means(self, j: int, values: Array, by: int | None, settings: Array) -> Estimates:
        model, found = self.model(j, by), self.grid(j, values, by, settings)
        limits = _within_range(model, found.values, self._margins(model, found, False))
        level, unit = (self.study.response.outcomes or [0])[0], self.unit(model)
        return Estimates(*(level + unit * np.reshape(a, (len(settings), -1)) for a in limits))

    def differences(self, j: int, values: Array, by: int | None, settings: Array) -> Estimates:
        """Of the mean at each later value from that at the first."""
        model, found = self.model(j, by), self.grid(j, values, by, settings)
        firsts = np.repeat(np.arange(len(settings)) * len(values), len(values))
        gaps = Averages(*(part - part[..., firsts] for part in found))
        reach = self._margins(model, gaps, self._varies_within_groups(j))
        below = above = reach
        if model.likelihood.iterates:
            # A chance near 0 or 1 has lopsided limits, and so has its difference from another. This
            # is the method of Zou and Donner (2008).
            own = self._margins(model, found, False)
            _, low, high = _within_range(model, found.values, own)
            down, up = found.values - low, high - found.values
            products = (2 * own * own[firsts]).clip(min=np.finfo(float).tiny)
            alike = ((own**2 + own[firsts] ** 2 - reach**2) / products).clip(-1, 1)
            below, above = (
                np.sqrt((a**2 + b**2 - 2 * alike * a * b).clip(0))
                for a, b in [(down, up[firsts]), (up, down[firsts])]
            )
        limits = gaps.values, gaps.values - below, gaps.values + above
        return Estimates(*(self.unit(model) * a.reshape(len(settings), -1)[:, 1:] for a in limits))

    def slopes(self, j: int, by: int | None, settings: Array) -> Estimates:
        model = self.model(j, by)
        found = self._average(model, {} if by is None else {by: settings}, slope=j)
        reach = self._margins(model, found, self._varies_within_groups(j))
        limits = found.values, found.values - reach, found.values + reach
        return Estimates(*(self.unit(model) * a[:, None] for a in limits))

    def of(self, j: int, values: Array, by: int | None, settings: Array) -> Estimates:
        """A number's average slope, or a category's differences."""
        if isinstance(self.study.data.axes[j], Number):
            return self.slopes(j, by, settings)
        return self.differences(j, values, by, settings)

    def unit(self, model: Model) -> float:
        """The response's units in one of the model's mean."""
        outcomes = self.study.response.outcomes
        return float(np.ptp(outcomes)) if outcomes else _smearing(model)[0]

    def _margins(self, model: Model, found: Averages, within_groups: bool) -> Array:
        reach = margins(model, found.gradients, within_groups)
        return np.hypot(reach, NORMAL * _smearing(model)[1] * found.values)

    def _varies_within_groups(self, j: int) -> bool:
        groups, codes = self.study.used.roles.get("group"), self.study.data.axes[j].codes
        return groups is None or len(np.unique(np.c_[groups, codes], axis=0)) > len(set(groups))


def _smearing(model: Model) -> tuple[float, float]:
    """A fit in logarithms gives a median. Duan's (1983) factor to the mean, and its relative sd."""
    if not isinstance(model.likelihood, LogNormal):
        return 1.0, 0.0
    residuals, counts = model.working - model.fitted, model.counts
    factor = np.average(np.exp(residuals), weights=counts)
    variance = np.cov(np.exp(residuals) / factor - residuals, aweights=counts, bias=True)
    return float(factor), float(np.sqrt(variance / counts.sum()))


def _within_range(model: Model, means: Array, reach: Array) -> tuple[Array, Array, Array]:
    """The means and their limits, which are symmetric on the link's scale."""
    signed = np.array([-reach, reach])
    if model.likelihood.scale == LOG:
        low, high = means * model.likelihood.mean(signed / means)
    elif model.likelihood.scale == LOG_ODDS:
        low, high = expit(logit(means) + signed / (means * (1 - means)))
    else:
        low, high = means + signed
    return means, low, high
