"""Saved notebooks that read well unrun.

Installing the package turns this on as an extension of Jupyter's server.
"""

from typing import Any

from ..display.channels import MARK, WIDGET


def tidy(notebook: dict[str, Any]) -> None:
    """Drop what dies with the kernel from our own outputs. Nothing else is touched."""
    for cell in notebook["cells"]:
        for output in list(cell.get("outputs", [])):
            mark = output.get("metadata", {}).get(MARK, {})
            if mark.get("still"):
                output["data"].pop(WIDGET, None)
            if mark.get("progress"):
                cell["outputs"].remove(output)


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
