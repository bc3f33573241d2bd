"""A result outside the page: as one Matplotlib figure, and as a notebook's output."""

import io
from html import escape

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...display.markup import data_url
from ...display.outputs import Table
from ...display.pictures import DPI
from ...display.style import PANEL, styled, wrapped
from ...display.ticks import spell_out_ticks
from ..inference.comparison import Comparison
from ..inference.effect_tables import places_of
from . import sentences, tables
from .interaction import HEIGHT, count_panels, draw_interaction
from .own_effects import draw_own_effects, largest_first
from .scales import Scale, response_name
from .slices import Slices

COLUMNS, MOST_INPUTS = 3, 9


class Plot(Figure):
    """A notebook shows it even if pyplot has not been used."""

    @styled
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(file := io.BytesIO(), format="png", dpi=DPI)
        return file.getvalue(), {"width": round(100 * self.get_figwidth())}


@styled
def plot(result: Comparison, names: list[str]) -> Plot:
    """With no names, the strongest interaction; or if none passes, the largest own effects."""
    names = names or next(iter(result.interacting), [])
    if len(names) > 1:
        slices = Slices(result, *names)
        figure, panels = _grid(count_panels(slices), HEIGHT)
        draw_interaction(slices, response_name(result), panels)
    else:
        places_of(result.estimator, *names)
        scales = [Scale.of(result, str(name)) for name in names] or largest_first(result)
        figure, panels = _grid(min(len(scales), MOST_INPUTS), 2.8)
        draw_own_effects(result, scales[:MOST_INPUTS], panels)
        for ax in panels[::COLUMNS]:
            ax.set_ylabel(wrapped(f"effect on {response_name(result)}", 24))
    spell_out_ticks(figure)
    return figure


def _grid(count: int, height: float) -> tuple[Plot, list[Axes]]:
    columns = min(count, COLUMNS)
    rows = -(-count // columns)
    figure = Plot((PANEL * columns, height * rows), layout="constrained")
    parts = figure.subfigures(rows, columns, squeeze=False).flat[:count]
    return figure, [part.subplots() for part in parts]


def summary(result: Comparison) -> str:
    """HTML: all that needs no cross-validation."""
    png, size = plot(result, [])._repr_png_()
    names = next(iter(result.interacting), None)
    alt = escape(f"How {' and '.join(names)} interact." if names else "Each input's own effect.")
    picture = f'<img src="{data_url(png, "png")}" width="{size["width"]}" alt="{alt}">'
    table = tables.ranked_pairs(result)
    ranking = table._repr_html_() if isinstance(table, Table) else ""
    return sentences.answer(result)._repr_html_() + picture + ranking
