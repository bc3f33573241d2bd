"""The packaged notebooks -> the files that the command writes, and what it prints."""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from ..display.channels import MARK
from .exporter import ArticleExporter
from .running import read_notebook, run_packaged


class Report(NamedTuple):
    files: dict[str, bytes]
    summary: str  # the text of the cells tagged "summary"


def run_all(names: list[str], parameters: Mapping[str, Any]) -> dict[str, NotebookNode]:
    notebooks = {}
    for step, name in enumerate(names, 1):
        print(f"[{step}/{len(names)}] Running {name}", file=sys.stderr)
        notebooks[name] = run_packaged(read_notebook(name, parameters), name)
    return notebooks


def assemble(notebooks: Mapping[str, NotebookNode], title: str, show_code: bool) -> Report:
    """Join executed notebooks into one article."""
    whole, summary = new_notebook(metadata={"title": title}), []
    files: dict[str, str] = {}
    for name, notebook in notebooks.items():
        for index, cell in enumerate(notebook.cells):
            cell.id = f"{name}-{index}"
            whole.cells.append(cell)
            for output in cell.get("outputs", []):
                files |= output.get("metadata", {}).get(MARK, {}).get("files", {})
                if "summary" in cell.metadata.get("tags", []):
                    summary.append(output.data["text/plain"])
    page = ArticleExporter(show_code=show_code).from_notebook_node(whole)[0]
    tables = {
        name: text.encode("utf-8-sig") for name, text in files.items()
    }  # the mark is for Excel
    return Report({"index.html": page.encode(), **tables}, "\n\n".join(summary))
