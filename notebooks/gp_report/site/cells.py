"""Readies a notebook's cells for nbconvert's template. Tags decide which of them it shows."""

from itertools import zip_longest
from typing import Any

from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode

from ..display.channels import MARK, WIDGET
from .figures import as_figures
from .network import libraries_needed
from .widgets import as_stills


def prepare(
    notebook: NotebookNode, resources: dict[str, Any], exporter: HTMLExporter
) -> tuple[NotebookNode, dict[str, Any]]:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    hidden = [cell for cell in code if exporter.exclude_input or _is_hidden(cell)]
    secrets = {line.strip() for cell in hidden for line in cell.source.splitlines()} - {""}
    widgets = notebook.metadata.pop("widgets", {})  # its outputs would outlive their removal
    for cell in code:
        outputs = as_stills(list(filter(_is_for_the_page, cell.outputs)), widgets)
        for output in outputs:
            output.get("data", {}).pop(WIDGET, None)
            if secrets:
                _drop_quoted_code(output, secrets)
        cell.outputs = outputs if exporter.sanitize_html else as_figures(outputs)
        if _tags(cell) & {"findings", "output-only"} or not cell.source.strip():
            cell.metadata["transient"] = {"remove_source": True}
    notebook.cells = [
        cell
        for cell, following in zip_longest(notebook.cells, notebook.cells[1:])
        if "notebook-only" not in _tags(cell)
        if "if-shown" not in _tags(cell) or (following and following.get("outputs"))
    ]
    resources["libraries"] = libraries_needed(notebook)
    for library in resources["libraries"]:
        exporter.log.warning("Part of the page needs %s, which comes from the network.", library)
    return notebook, resources


def _tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _is_for_the_page(output: NotebookNode) -> bool:
    return output.get("metadata", {}).get(MARK, {}).keys().isdisjoint({"progress", "files"})


def _is_hidden(cell: NotebookNode) -> bool:
    return cell.metadata.get("transient", {}).get("remove_source", False)


def _drop_quoted_code(output: NotebookNode, secrets: set[str]) -> None:
    """Tracebacks and warnings quote the code that raised them."""
    if output.output_type == "error":
        output.traceback = [f"{output.ename}: {output.evalue}"]
    elif output.get("name") == "stderr":
        lines = output.text.splitlines(keepends=True)
        output.text = "".join(line for line in lines if line.strip() not in secrets)
