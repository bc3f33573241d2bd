"""What a cell shows in words and numbers. Users' text stays text in all of it."""

import csv
import os
from html import escape

import pandas as pd
from IPython.display import display

from .channels import EXPORTING, MARK
from .markup import plain_html
from .names import in_order


def safe(text: str) -> str:
    return escape(in_order(text))


def caption_html(caption: str) -> str:
    return f'<p class="caption"><em>{safe(caption)}</em></p>'


def show_caption(caption: str) -> None:
    """Below the picture just shown. The exporter joins the two."""
    bundle = {"text/html": plain_html(caption_html(caption)), "text/plain": caption}
    display(bundle, raw=True, metadata={MARK: {"caption": True}})


class Several(list):
    """Outputs one after another. With none, the cell shows nothing."""

    def _ipython_display_(self) -> None:
        display(*self)


class Text:
    """Computed paragraphs. A pair is a bold lead and the rest, and a list is bullets."""

    def __init__(self, *paragraphs: str | tuple[str, str] | list[str]) -> None:
        self.paragraphs = [paragraph for paragraph in paragraphs if paragraph]

    def __repr__(self) -> str:
        def plain(p: str | tuple[str, str] | list[str]) -> str:
            return p if isinstance(p, str) else "\n".join(p) if isinstance(p, list) else " ".join(p)

        return "\n\n".join(plain(paragraph).strip() for paragraph in self.paragraphs)

    def _repr_html_(self) -> str:
        def html(p: str | tuple[str, str] | list[str]) -> str:
            if isinstance(p, list):
                return f"<ul>{''.join(f'<li>{safe(item)}</li>' for item in p)}</ul>"
            lead, rest = ("", p) if isinstance(p, str) else p
            return f"<p>{f'<strong>{safe(lead)}</strong> ' if lead else ''}{safe(rest)}</p>"

        return plain_html("".join(map(html, self.paragraphs)))


class Table:
    """Cells already rounded for reading, and their caption."""

    def __init__(self, cells: pd.DataFrame, caption: str) -> None:
        self.cells, self.caption = cells.fillna(""), caption

    def __repr__(self) -> str:
        return f"{self.cells.to_string()}\n\n{self.caption}"

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            cells = self.cells.rename(index=in_order).to_html(border=0)
        table = f'<div class="scroll" tabindex="0">{cells}</div>'
        return plain_html(f'<figure class="table">{caption_html(self.caption)}{table}</figure>')


class Files:
    """Unrounded tables for the command to write beside its page. A notebook shows nothing."""

    def __init__(self, **tables: pd.DataFrame) -> None:
        self.tables = tables

    def _ipython_display_(self) -> None:
        if os.environ.get(EXPORTING):
            files = {f"{name}.csv": _csv(table) for name, table in self.tables.items()}
            display({"text/plain": ""}, raw=True, metadata={MARK: {"files": files}})


def _csv(table: pd.DataFrame) -> str:
    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):  # or a spreadsheet would run it
        table[name] = table[name].str.replace(r"^(?=[-=+@\t\r])", "'", regex=True)
    return table.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
