"""An input as its owner knows it: its values, level names and dates, in words and along an axis."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from gp_helpers import Array

from ...display.names import shortened
from ...display.style import breadth, wrapped
from ...reading.variables import Column
from ..inference.comparison import Comparison
from ..inference.effects import NORMAL
from ..inference.settings import FEW_VALUES
from ..inference.verdict import scale_name

MOST_LEVELS = 12  # along one axis


@dataclass(frozen=True)
class Scale:
    j: int
    column: Column
    cases: Array  # NaN where it is missing, or so far out that it would crowd the rest
    inputs: list[str]
    shown: Array | None = None

    @classmethod
    def of(cls, result: Comparison, name: str) -> Scale:
        j = result.cases.inputs.index(name)
        cases, numbers = result.cases.x[:, j].copy(), result.study.data.gaps.numbers
        cases[numbers[j].far if j in numbers else []] = np.nan
        return cls(j, result.cases.columns[j], cases, result.cases.inputs)

    @property
    def known(self) -> Array:
        return self.cases[~np.isnan(self.cases)]

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_category(self) -> bool:
        return self.column.levels is not None

    @property
    def distinct(self) -> int:
        return len(np.unique(self.known))

    @property
    def is_continuous(self) -> bool:
        return not self.is_category and self.distinct > FEW_VALUES

    @property
    def levels(self) -> Array:
        """Those that are drawn: by default the commonest."""
        if self.shown is not None:
            return self.shown
        values, counts = np.unique(self.known, return_counts=True)
        return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])

    def showing(self, levels: Array) -> Scale:
        return replace(self, shown=levels)

    def drawn_values(self) -> Array:
        if self.is_category:
            return self.levels
        return np.linspace(*self.limits, 150)

    @property
    def limits(self) -> tuple[float, float]:
        """Among thousands of rows, a few far out would crowd the rest into a corner."""
        trim = 0.002 * (self.is_continuous and len(self.known) > 2000)
        low, high = np.quantile(self.known, [trim, 1 - trim])
        return (low, high) if low < high else (self.known.min(), self.known.max())

    def labels(self, values: Array, limit: float) -> list[str]:
        return shortened(list(map(self.column.label, values)), limit)

    def short_name(self, limit: float) -> str:
        """Unlike that of any other input."""
        return shortened(self.inputs, limit)[self.j]

    @property
    def title(self) -> str:
        """On one line or two."""
        labels = [wrapped(name, 28) for name in self.inputs]
        return labels[self.j] if labels.count(labels[self.j]) == 1 else self.short_name(28)

    def places(self, values: Array) -> Array:
        """Where values lie along the axis; NaN for a level that is not drawn."""
        if not self.is_category:
            return values
        drawn = self.drawn_values()
        return np.where(np.isin(values, drawn), np.searchsorted(drawn, values), np.nan)

    @property
    def tick_height(self) -> float:
        """Inches for the levels' names if they must stand upright, and otherwise 0."""
        count = min(self.distinct, MOST_LEVELS)
        if not self.is_category or count <= 3:
            return 0.0
        widest = max(breadth(self.column.label(value)) for value in self.drawn_values())
        return 0.06 * min(widest, 20) * (widest >= 30 / count)

    def put_along(self, ax: Axes) -> None:
        ax.set_xlabel(self.title)
        if not self.is_category:
            margin = 0.04 * np.ptp(self.limits)
            ax.set_xlim(self.limits[0] - margin, self.limits[1] + margin)
        if self.is_category:
            count = len(self.levels)
            if self.tick_height:
                ax.set_xticks(range(count), self.labels(self.levels, 20), rotation=90, size=8.5)
            else:
                names = [wrapped(self.column.label(level), 30 / count) for level in self.levels]
                are_apart = len(set(names)) == count
                ax.set_xticks(
                    range(count), names if are_apart else self.labels(self.levels, 30 / count)
                )
            ax.set_xlim(-0.5, count - 0.5)
        elif self.column.is_date:  # Matplotlib too counts days from 1970
            ax.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=5))
            ax.xaxis.set_major_formatter(ConciseDateFormatter(dates))
        else:
            ax.locator_params(axis="x", nbins=5, integer=bool((self.known % 1 == 0).all()))


def response_name(result: Comparison) -> str:
    """What the model's effects are effects on."""
    return scale_name(result.cases, result.study.findings.model)


def band(
    ax: Axes, places: Array, mean: Array, sd: Array, colour: str, is_dots: bool, label: str = ""
) -> None:
    """Means with their 95% intervals."""
    low, high = mean - NORMAL * sd, mean + NORMAL * sd
    if is_dots:
        ax.vlines(places, low, high, color=colour, lw=1.5)
        ax.plot(places, mean, "o", color=colour, ms=5, label=label)
    else:
        ax.fill_between(places, low, high, color=colour, alpha=0.18, lw=0)
        ax.plot(places, mean, color=colour, label=label)
