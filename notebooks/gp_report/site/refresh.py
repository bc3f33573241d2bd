"""`make notebooks`: rebuilds each .ipynb from its .py, and the README's pictures from them."""

from base64 import b64decode
from importlib.resources import files
from pathlib import Path

import nbformat

from .running import ASSIGNMENT, read_notebook, run_packaged
from .saving import tidy

NOTEBOOKS = (*ASSIGNMENT, "your_data")
FOLDER = Path(str(files("gp_report_notebooks")))
README_PICTURES = {"discussion": "contours.png", "your_data": "interaction.png"}


def refresh(name: str) -> None:
    notebook = run_packaged(read_notebook(name), name, exporting=False)
    tidy(notebook)
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"  # random ids would change the file on every run
        if "readme" in cell.metadata.get("tags", []):
            png = next(o.data["image/png"] for o in cell.outputs if "image/png" in o.data)
            (FOLDER / README_PICTURES[name]).write_bytes(b64decode(png))
    notebook.metadata.jupytext.pop("text_representation", None)
    nbformat.write(notebook, FOLDER / f"{name}.ipynb")
    (FOLDER / f"{name}.py").touch()  # Jupytext will not open a pair whose source is the older


if __name__ == "__main__":
    for name in NOTEBOOKS:
        print(f"Running {name}")
        refresh(name)
