"""What a cell shows: text, a table or a picture. Users' words stay words in all three."""

import io
import os
from base64 import b64encode
from html import escape
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image

from .channels import EXPORTING
from .style import spell_out_ticks

DPI = 150


def plain_html(html: str, tag: str = "div") -> str:
    """These classes stop Jupyter from typesetting a name such as $x$."""
    return f'<{tag} class="tex2jax_ignore mathjax_ignore">{html}</{tag}>'


class Text:
    """Paragraphs computed from results. A pair is a bold lead and the rest."""

    def __init__(self, *paragraphs: str | tuple[str, str]) -> None:
        self.paragraphs = [("", p) if isinstance(p, str) else p for p in paragraphs if p]

    def __repr__(self) -> str:
        return "\n\n".join(" ".join(paragraph).strip() for paragraph in self.paragraphs)

    def _repr_html_(self) -> str:
        def html(lead: str, rest: str) -> str:
            return f"<p>{f'<strong>{escape(lead)}</strong> ' if lead else ''}{escape(rest)}</p>"

        return plain_html("".join(html(*paragraph) for paragraph in self.paragraphs))


class Table:
    """Cells already rounded for reading. `results`, unrounded, go to results.csv."""

    def __init__(self, cells: pd.DataFrame, caption: str, results: pd.DataFrame | None = None):
        self.cells, self.caption, self.results = cells.fillna(""), caption, results

    def __repr__(self) -> str:
        return f"{self.cells.to_string()}\n\n{self.caption}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        with pd.option_context("display.max_colwidth", None):
            table = self.cells.to_html(border=0)
        bundle = {"text/html": plain_html(f"{table}<p><em>{escape(self.caption)}</em></p>")}
        metadata = {"table": self.caption}
        if self.results is not None and os.environ.get(EXPORTING):
            metadata["results"] = self.results.to_csv()
        return bundle, metadata


class Picture:
    """A figure with its caption, and alt text for those who cannot see it."""

    def __init__(self, figure: Figure, caption: str, alt: str) -> None:
        self.figure, self.caption, self.alt = figure, caption, alt
        spell_out_ticks(figure)
        drawn = io.BytesIO()
        figure.savefig(drawn, format="png", dpi=DPI, pil_kwargs={"compress_level": 0})
        # A palette makes the file a quarter of the size.
        image = Image.open(drawn).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
        self.png, self.width = encode(image), round(100 * figure.get_figwidth())

    def _ipython_display_(self) -> None:
        bundle = {"image/png": b64encode(self.png).decode(), "text/plain": self.alt}
        display(bundle, raw=True, metadata={"image/png": {"width": self.width, "alt": self.alt}})
        html = plain_html(f"<p><em>{escape(self.caption)}</em></p>")
        caption = {"text/html": html, "text/plain": self.caption}
        display(caption, raw=True, metadata={"caption": True})


def encode(image: Image.Image, format: str = "png", **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
