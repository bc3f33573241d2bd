"""Saved notebooks that read well unrun. `python -m gp_report.saving` refreshes them all."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat

from ..display.channels import WIDGET
from .execution import ASSIGNMENT, execute, read_notebook

NOTEBOOKS = (*ASSIGNMENT, "your_data")
FOLDER = Path(str(files("gp_report_notebooks")))


def keep_stills(model: dict[str, Any], **_: Any) -> None:
    """Jupyter's pre-save hook. A widget dies with its kernel, so save only its still picture."""
    if model["type"] == "notebook":
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                if "image/png" in output.get("data", {}):
                    output["data"].pop(WIDGET, None)


def refresh(name: str) -> None:
    """Rebuild a notebook's .ipynb from its .py."""
    notebook = execute(read_notebook(name), name, exporting=False)
    keep_stills({"type": "notebook", "content": notebook})
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"  # random ids would change the file on every run
    notebook.metadata.language_info = {"name": "python"}
    notebook.metadata.jupytext.pop("text_representation", None)
    nbformat.write(notebook, FOLDER / f"{name}.ipynb")


if __name__ == "__main__":
    for name in NOTEBOOKS:
        print(f"Running {name}")
        refresh(name)
    from ..assignment.dataset_figures import cover  # not above: Jupyter's server imports this
    from ..assignment.datasets import load_dataset
    from ..assignment.experiment import Experiment

    (FOLDER / "contours.png").write_bytes(cover(Experiment.run(load_dataset(2))).png)
