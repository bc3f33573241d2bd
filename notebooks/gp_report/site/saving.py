"""Saved notebooks that read well unrun, and do not change when they are run again.

Installing the package turns this on as an extension of Jupyter's server.
"""

from typing import Any

from ..display.channels import MARK, WIDGET


def tidy(notebook: dict[str, Any]) -> None:
    """Drop what dies with the kernel. A notebook with none of our outputs is left as it is."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if not any(MARK in o.get("metadata", {}) for cell in cells for o in cell.get("outputs", [])):
        return
    notebook["metadata"]["language_info"] = {"name": "python"}
    for cell in cells:
        cell["metadata"].pop("execution", None)
        marks = [output.get("metadata", {}).get(MARK, {}) for output in cell["outputs"]]
        for output, mark in zip(cell["outputs"], marks, strict=True):
            if mark.get("still"):
                output["data"].pop(WIDGET, None)
        cell["outputs"] = [
            o for o, mark in zip(cell["outputs"], marks, strict=True) if not mark.get("progress")
        ]


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model["type"] == "notebook":
        tidy(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Jupytext swaps in its own contents manager as it loads, so wait until all have loaded."""
    server.io_loop.add_callback(
        lambda: server.contents_manager.register_pre_save_hook(_before_saving)
    )
