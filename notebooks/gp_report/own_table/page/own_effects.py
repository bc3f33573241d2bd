"""Each input's own effect: a curve with a band, or a dot and a bar for each level."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ...display.style import LEVELS
from ...sampling import sample_rows
from ..inference.comparison import Comparison
from ..model.terms import Term
from .scales import Scale, band

ROWS = 500  # in a rug, and to rank the effects by


def largest_first(result: Comparison) -> list[Scale]:
    model, x = result.study.findings.model, result.cases.x[sample_rows(len(result.cases.y), ROWS)]
    scales = (Scale.of(result, name) for name in result.cases.inputs)
    return sorted(scales, key=lambda scale: -model.predict(x, _terms(result, scale)).std())


def draw_own_effects(result: Comparison, scales: Sequence[Scale], panels: Sequence[Axes]) -> None:
    """All on one vertical scale."""
    model, heights = result.study.findings.model, []
    for scale, ax in zip(scales, panels, strict=True):
        is_dots = scale.is_category or scale.distinct == 2
        values = scale.levels if is_dots else scale.drawn_values()
        x = np.zeros((len(values), len(result.cases.inputs)))
        x[:, scale.j] = values
        mean, sd = model.predict(x, _terms(result, scale)), model.sd(x, _terms(result, scale))
        band(ax, scale.places(values), mean, sd, LEVELS[0], is_dots)
        if not is_dots:
            rug = scale.known[sample_rows(len(scale.known), ROWS)]
            ax.vlines(rug, 0, 0.03, transform=ax.get_xaxis_transform(), color="0.3", lw=0.4)
        ax.axhline(0, color="0.8", lw=0.8, zorder=0)
        scale.put_along(ax)
        heights += [*mean - 2.2 * np.median(sd), *mean + 2.2 * np.median(sd)]
    margin = 0.08 * np.ptp(heights) or 1.0
    for ax in panels:
        ax.set_ylim(min(heights) - margin, max(heights) + margin)


def _terms(result: Comparison, scale: Scale) -> list[Term]:
    return [term for term in result.study.findings.model.terms if term.inputs == (scale.j,)]
