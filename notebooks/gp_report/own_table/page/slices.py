"""One pair's interaction as lines: along one input, at a few settings of the other."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from gp_helpers import Array

from ...display.numerals import number
from ...display.style import LEVELS
from ..inference.comparison import Comparison
from .scales import Scale


class Slices:
    """The other inputs' effects are held at their averages, in the lines and in the cases."""

    def __init__(self, result: Comparison, first: str, second: str) -> None:
        self.model, self.cases = result.study.findings.model, result.cases
        scales = Scale.of(result, first), Scale.of(result, second)
        self.along, self.by = sorted(scales, key=lambda scale: (scale.is_category, -scale.distinct))
        self.pair, by = (self.along.j, self.by.j), self.by
        self.terms = self.model.terms_within(self.pair)
        self.working = self.model.working
        self.has_dots = not result.study.response.outcomes  # an outcome has no log odds of its own
        if by.is_category or by.distinct <= 5:
            self.settings = by.commonest(len(LEVELS))
            self.members = by.cases == self.settings[:, None]
        else:
            values, wanted = by.round_values(), np.quantile(by.known, [0.1, 0.5, 0.9])
            self.settings = np.unique(values[np.abs(values - wanted[:, None]).argmin(1)])
            self.settings = self.settings if len(self.settings) > 1 else values[[0, -1]]
            nearest = np.abs(by.cases - self.settings[:, None]).argmin(0)
            self.members = nearest == np.arange(len(self.settings))[:, None]
        self.members &= ~np.isnan(self.along.cases + by.cases)

    def line(self, setting: float, values: Array) -> tuple[Array, Array]:
        """Means and their standard deviations."""
        x = np.zeros((len(values), len(self.cases.inputs)))
        x[:, self.along.j], x[:, self.by.j] = values, setting
        return self.model.predict(x, self.terms), self.model.sd(x, self.terms)

    def reaches(self, k: int, values: Array, trim: float = 0.0) -> NDArray[np.bool_]:
        """Which of the values have cases near the k-th line."""
        own = self.along.cases[self.members[k]]
        if self.along.is_category or not len(own):
            return np.isin(values, own)
        low, high = np.quantile(own, [trim, 1 - trim], method="nearest")
        return (low <= values) & (values <= high)

    def adjusted(self, rows: NDArray[np.int64]) -> Array:
        """Those cases' partial residuals: their responses, less what the other inputs add."""
        x = self.cases.x[rows]
        return self.working[rows] - self.model.predict(x) + self.model.predict(x, self.terms)

    def sentence(self, response: str) -> str:
        """The step along the axis on which two of the lines disagree most surely."""
        values, steps = self.along.round_values(), []
        lines = [self.line(setting, values) for setting in self.settings]
        for i, k in combinations(range(len(lines)), 2):
            shared = np.flatnonzero(self.reaches(i, values, 0.03) & self.reaches(k, values, 0.03))
            gaps, sds = lines[i][0] - lines[k][0], np.hypot(lines[i][1], lines[k][1])
            for s, t in combinations(shared, 2):
                steps.append((abs(gaps[t] - gaps[s]) - np.hypot(sds[s], sds[t]), i, k, s, t))
        along, by = self.along, self.by
        if not steps:
            return (
                f"{along.name} and {by.name} vary together so closely that no two lines share "
                "a stretch to compare."
            )
        _, i, k, s, t = max(steps)
        changes = sorted(
            ((lines[m][0][t] - lines[m][0][s], m) for m in (i, k)), key=lambda c: -abs(c[0])
        )
        (big, first), (small, second) = changes
        digits = 2 if abs(big - small) > abs(big) / 5 else 3
        moves = [
            f"{'rises' if change > 0 else 'falls'} by {number(abs(change), digits)}"
            for change in (big, small)
        ]
        if abs(small) < abs(big) / 20:
            moves[1] = "hardly changes"
        elif big * small > 0:
            moves[1] = f"by {'only ' * int(digits == 2)}{number(abs(small), digits)}"
        return (
            f"As {along.name} goes from {along.label(values[s])} to "
            f"{along.label(values[t])}, {response} "
            f"{moves[0]} where {by.name} is {by.label(self.settings[first])}, but {moves[1]} "
            f"where it is {by.label(self.settings[second])}."
        )
