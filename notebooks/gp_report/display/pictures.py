"""Panels drawn by Matplotlib -> one output, with a caption and alt text."""

import io
from base64 import b64encode
from collections.abc import Sequence
from html import escape

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from PIL import Image

from .channels import MARK
from .markup import data_url, encode
from .outputs import show_caption
from .ticks import spell_out_ticks

DPI = 150
COLUMN = 7.3  # inches


class Picture:
    """The panels are of one size. A notebook gets them as one PNG, which the exporter cuts apart.

    Where our font lacks a name's characters they are SVG instead, lettered by the reader's browser.
    """

    def __init__(self, panels: Sequence[Axes], caption: str, alt: str) -> None:
        self.panels, self.caption, self.alt = panels, caption, alt
        figures = [axes.figure for axes in panels if isinstance(axes.figure, Figure)]
        for figure in figures:
            spell_out_ticks(figure)
        width = figures[0].get_figwidth()
        self.width, self.columns = round(100 * width), min(len(figures), int(COLUMN // width))
        self.svgs = list(map(_svg, figures)) if any(map(_lacks_glyphs, figures)) else []
        self.png = b"" if self.svgs else _stitched(figures, self.columns)

    def image_tags(self) -> str:
        sources = [data_url(svg, "svg+xml") for svg in self.svgs] or [data_url(self.png, "png")]
        width = self.width * (1 if self.svgs else self.columns)
        return "".join(f'<img src="{s}" width="{width}" alt="{escape(self.alt)}">' for s in sources)

    def _ipython_display_(self) -> None:
        cut = {"count": len(self.panels), "columns": self.columns, "width": self.width}
        image = {"width": self.width * self.columns, "alt": self.alt}
        shown = (
            {"text/html": self.image_tags()}
            if self.svgs
            else {"image/png": b64encode(self.png).decode()}
        )
        metadata = {MARK: {"panels": cut}, "image/png": image}
        display(shown | {"text/plain": self.alt}, raw=True, metadata=metadata)
        show_caption(self.caption)


def _lacks_glyphs(figure: Figure) -> bool:
    font = get_font(findfont("DejaVu Sans"))
    letters = {letter for text in figure.findobj(Text) for letter in text.get_text()}
    return any(letter > "~" and not font.get_char_index(ord(letter)) for letter in letters)


def _svg(figure: Figure) -> bytes:
    for axes in figure.axes:
        for dots_or_contours in axes.collections:
            dots_or_contours.set_rasterized(True)
    figure.savefig(file := io.BytesIO(), format="svg", dpi=DPI, metadata={"Date": None})
    return file.getvalue().replace(
        b"font-family: 'DejaVu Sans'", b"font-family: 'DejaVu Sans', sans-serif"
    )


def _stitched(figures: list[Figure], columns: int) -> bytes:
    width, height = (figures[0].get_size_inches() * DPI).astype(int)
    sheet = Image.new("RGB", (width * columns, height * -(-len(figures) // columns)), "white")
    for i, figure in enumerate(figures):
        figure.savefig(file := io.BytesIO(), format="tiff", dpi=DPI)
        sheet.paste(Image.open(file), (width * (i % columns), height * (i // columns)))
    return encode(sheet.quantize(256, Image.Quantize.MAXCOVERAGE))  # a quarter of the size
