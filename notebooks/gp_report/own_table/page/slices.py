"""An interaction as lines: along one input, at a few settings of another."""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from gp_helpers import Array

from ...display.style import LEVELS
from ..inference.comparison import Comparison
from ..inference.effect_tables import places_of
from ..inference.settings import LOW_MIDDLE_HIGH, members, telling_values
from ..model.terms import FACTOR
from .scales import MOST_LEVELS, Scale

FACETS = 4  # the most settings of a third input


class Slices:
    """The other inputs' effects are held at their averages, in the lines and in the cases."""

    def __init__(self, result: Comparison, *names: str) -> None:
        self.inputs, self.cases = tuple(sorted(places_of(result.estimator, *names))), result.cases
        scales = sorted(
            (Scale.of(result, str(name)) for name in names),
            key=lambda scale: (scale.is_category, -scale.distinct),
        )
        self.along, self.by, *self.third = scales
        self.pair = self.along.j, self.by.j
        self.model = result.study.findings.model
        if not self.third:
            self.model = result.estimator.model(*self.pair)
        self.terms = self.model.terms_within(self.inputs)
        self.has_dots = not result.study.response.outcomes  # an outcome has no log odds of its own
        if self.along.is_category:
            self.along = self.along.showing(self._values(self.along, MOST_LEVELS))
        self.settings = self._values(self.by, len(LEVELS) if self.by.is_category else FACTOR)
        self.members = self._members(self.by, self.settings) & ~np.isnan(self.along.cases)
        self.held, self.title = np.zeros(len(self.cases.inputs)), ""

    def _values(self, scale: Scale, most: int) -> Array:
        return telling_values(self.model, scale.j, self.inputs, most, LOW_MIDDLE_HIGH)

    def _members(self, scale: Scale, values: Array) -> NDArray[np.bool_]:
        return members(self.model.data.axes[scale.j], scale.cases, values)

    def facets(self) -> list[Slices]:
        """These lines at each of a few settings of the third input, if there is one."""
        facets = []
        for scale in self.third:
            values = self._values(scale, FACETS)
            for value, label, rows in zip(
                values, scale.labels(values, 16), self._members(scale, values), strict=True
            ):
                facets.append(facet := copy(self))
                facet.members, facet.held = self.members & rows, np.full(len(self.held), value)
                facet.title = f"{scale.short_name(18)} = {label}"
        return facets or [self]

    def line(self, setting: float, values: Array) -> tuple[Array, Array]:
        """Means and their standard deviations."""
        x = np.tile(self.held, (len(values), 1))
        x[:, self.along.j], x[:, self.by.j] = values, setting
        return self.model.predict(x, self.terms), self.model.sd(x, self.terms)

    def adjusted(self, rows: NDArray[np.int64]) -> Array:
        """Those cases' partial residuals: their responses, less what the other inputs add."""
        x, model = self.cases.x[rows], self.model
        return model.working[rows] - model.predict(x) + model.predict(x, self.terms)
