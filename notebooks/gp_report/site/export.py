"""Executed notebooks -> one self-contained article, and one table of results."""

import csv
import io
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

import pandas as pd
from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader
from nbconvert.filters import Highlight2HTML
from nbformat import NotebookNode

from ..display.channels import FRAMES
from .execution import BuildError
from .maths import to_html

Block = dict[str, Any]  # a "kind", and what report.html needs to show it


def render(notebooks: Mapping[str, NotebookNode], title: str, subtitle: str) -> str:
    """The page. Outputs of cells tagged "findings" move to its top."""
    findings: list[Block] = []
    body: list[Block] = []
    contents: list[dict[str, Any]] = []
    highlight, chapters = Highlight2HTML(), len(notebooks) > 1
    for name, notebook in notebooks.items():
        for index, cell in enumerate(notebook.cells):
            tags = cell.metadata.get("tags", [])
            if cell.cell_type == "code":
                if "findings" in tags:
                    findings += _outputs(cell)
                else:
                    body += _outputs(cell)
                _add_code(body, highlight(cell.source, "python"))
            elif "notebook-only" not in tags:
                try:
                    html = to_html(cell.source)
                except ValueError as error:
                    raise BuildError(name, index, str(error)) from None
                body.append({"kind": "prose", "html": _place_headings(html, contents, chapters)})
    for kinds in ("figure", "explorer"), ("table",):
        for count, block in enumerate((b for b in findings + body if b["kind"] in kinds), 1):
            block["number"] = count
    page = Environment(
        loader=PackageLoader("gp_report.site", ""), autoescape=True, trim_blocks=True
    )
    return page.get_template("report.html").render(
        title=title, subtitle=subtitle, findings=findings, contents=contents, body=body
    )


def _add_code(body: list[Block], html: str) -> None:
    """Code goes in a fold after its result. A run of cells with nothing between shares one."""
    if body and body[-1]["kind"] == "code":
        body[-1]["html"] += html
    else:
        body.append({"kind": "code", "html": html})


def _place_headings(html: str, contents: list[dict[str, Any]], chapters: bool) -> str:
    """Put a notebook's headings below the page's title, and list them in the contents."""
    soup = BeautifulSoup(html, "html.parser")
    for heading in soup.find_all(["h1", "h2", "h3"]):
        level = max(2, int(heading.name[1]) + chapters)
        heading.name, heading["id"] = f"h{level}", f"section-{len(contents) + 1}"
        contents.append({"level": level, "id": heading["id"], "text": heading.get_text()})
    return str(soup)


def _outputs(cell: NotebookNode) -> list[Block]:
    blocks: list[Block] = []
    for output in cell.outputs:
        data, metadata = output.get("data", {}), output.get("metadata", {})
        if metadata.get("caption"):
            blocks[-1]["caption"] = data["text/plain"]
        elif FRAMES in data:
            blocks.append({"kind": "explorer", **data[FRAMES]})
        elif "image/png" in data:
            blocks.append(
                {"kind": "figure", "png": data["image/png"], **metadata.get("image/png", {})}
            )
        elif "table" in metadata:
            table = BeautifulSoup(data["text/html"], "html.parser").table
            blocks.append({"kind": "table", "html": str(table), "caption": metadata["table"]})
        else:
            text = output.get("text") or data.get("text/plain", "")
            blocks.append(
                {"kind": "prose", "html": data.get("text/html", f"<pre>{escape(text)}</pre>")}
            )
    return blocks


def _all_outputs(notebooks: Mapping[str, NotebookNode], tag: str = "") -> Iterator[NotebookNode]:
    for notebook in notebooks.values():
        for cell in notebook.cells:
            if not tag or tag in cell.metadata.get("tags", []):
                yield from cell.get("outputs", [])


def results_csv(notebooks: Mapping[str, NotebookNode]) -> str:
    """The unrounded numbers behind the notebooks' tables of results."""
    texts = (output.get("metadata", {}).get("results") for output in _all_outputs(notebooks))
    tables = [pd.read_csv(io.StringIO(text)) for text in texts if text]
    # A user's column names appear only after "rho_", so no cell can start a formula.
    return pd.concat(tables).to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")


def summary(notebooks: Mapping[str, NotebookNode]) -> str:
    """The plain text of the cells tagged "summary", for a terminal."""
    return "\n\n".join(output.data["text/plain"] for output in _all_outputs(notebooks, "summary"))
