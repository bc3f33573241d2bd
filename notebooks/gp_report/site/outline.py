"""A notebook's cells -> the blocks of an article, in reading order. Cell tags steer it."""

import io
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from PIL import Image

from ..display.channels import MARK
from ..display.listing import highlighted
from ..display.pictures import data_url, encode
from .markdown import to_html
from .running import BuildError

type Block = dict[str, Any]  # a "kind", and what the template needs to show it


@dataclass
class Outline:
    title: str
    opening: list[Block] = field(default_factory=list)
    body: list[Block] = field(default_factory=list)
    folded: list[Block] = field(default_factory=list)
    contents: list[dict[str, Any]] = field(default_factory=list)
    fold_title: str = ""


def outline(notebook: NotebookNode, name: str) -> Outline:
    """The title is the notebook's own in its metadata, or else its first heading."""
    page, cells = Outline(notebook.metadata.get("title", "")), notebook.cells
    chapters = sum(c.cell_type == "markdown" and c.source.startswith("# ") for c in cells) > 1
    for index, (cell, following) in enumerate(zip_longest(cells, cells[1:])):
        tags = cell.metadata.get("tags", [])
        blocks = (
            page.opening if "findings" in tags else page.folded if page.fold_title else page.body
        )
        if "notebook-only" in tags or (
            "if-shown" in tags and not (following and following.get("outputs"))
        ):
            continue
        if cell.cell_type == "code":
            if cell.source.strip() and not {"findings", "output-only"} & set(tags):
                blocks.append({"kind": "html", "html": highlighted(cell.source)})
            blocks += _outputs(cell)
        elif cell.cell_type == "markdown":
            try:
                soup = BeautifulSoup(to_html(cell.source), "html.parser")
            except ValueError as error:
                source, place = cell.metadata.get(MARK, (name, index))
                raise BuildError(source, place, str(error)) from None
            _place_headings(soup, page, chapters, "folded" in tags)
            for image in soup.select("img[src^='attachment:']"):
                ((kind, data),) = cell.attachments[str(image["src"]).partition(":")[2]].items()
                image["src"] = f"data:{kind};base64,{data}"
            (page.folded if "folded" in tags else blocks).append(
                {"kind": "html", "html": str(soup)}
            )
    page.title = page.title or name
    return page


def _place_headings(soup: BeautifulSoup, page: Outline, chapters: bool, folds: bool) -> None:
    """Put them below the page's title, and list them in the contents."""
    for heading in soup.find_all(["h1", "h2", "h3"]):
        if heading.name == "h1" and not (chapters and page.title):
            page.title = page.title or heading.get_text()
            heading.extract()
        elif folds and not page.fold_title:
            page.fold_title = heading.extract().get_text()
        elif not page.fold_title:
            level = max(2, int(heading.name[1]) + chapters)
            heading.name, heading["id"] = f"h{level}", f"section-{len(page.contents) + 1}"
            page.contents.append({"level": level, "id": heading["id"], "text": heading.get_text()})


def _outputs(cell: NotebookNode) -> list[Block]:
    blocks: list[Block] = []
    for output in cell.outputs:
        data, metadata = output.get("data", {}), output.get("metadata", {})
        ours = metadata.get(MARK, {})
        if ours.get("caption"):
            blocks[-1]["caption"] = data["text/plain"]
        elif "text/html" in data:
            blocks.append(
                {"kind": "figure" if "panels" in ours else "html", "html": data["text/html"]}
            )
        elif images := list(_images(data, ours.get("panels"))):
            alt, width = (
                metadata.get("image/png", {}).get("alt", ""),
                ours.get("panels", {}).get("width"),
            )
            blocks.append({"kind": "figure", "images": images, "alt": alt, "width": width})
        elif markup := data.get("text/markdown") or data.get("text/latex"):
            blocks.append({"kind": "html", "html": to_html(markup)})
        elif (
            text := output.get("text")
            or data.get("text/plain")
            or "\n".join(output.get("traceback", []))
        ):
            blocks.append({"kind": "text", "text": strip_ansi(text)})
    return blocks


def _images(data: dict[str, str], panels: dict[str, int] | None) -> Iterator[str]:
    if panels:
        sheet, columns = Image.open(io.BytesIO(b64decode(data["image/png"]))), panels["columns"]
        width, height = sheet.width // columns, sheet.height // -(-panels["count"] // columns)
        for row, column in (divmod(i, columns) for i in range(panels["count"])):
            box = column * width, row * height, (column + 1) * width, (row + 1) * height
            yield data_url(encode(sheet.crop(box), compress_level=3), "png")
    elif "image/svg+xml" in data:
        yield data_url(data["image/svg+xml"].encode(), "svg+xml")
    elif kind := next((kind for kind in data if kind.startswith("image/")), None):
        yield f"data:{kind};base64,{data[kind]}"
