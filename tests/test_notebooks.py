"""The saved notebooks match their sources. nbval checks their text; these check the rest."""

import io
from base64 import b64decode

import nbformat
import numpy as np
import pytest
from PIL import Image

from gp_report.display.channels import WIDGET
from gp_report.site.refresh import NOTEBOOKS
from gp_report.site.running import read_notebook, run_packaged

pytestmark = pytest.mark.parametrize("name", NOTEBOOKS)
REMEDY = "run `make notebooks`"


@pytest.fixture
def saved(root, name):
    return nbformat.read(root / f"notebooks/{name}.ipynb", 4)


def thumbnails(notebook):
    outputs = (o.get("data", {}) for cell in notebook.cells for o in cell.get("outputs", []))
    images = (
        Image.open(io.BytesIO(b64decode(o["image/png"]))) for o in outputs if "image/png" in o
    )
    return np.array([image.convert("RGB").resize((60, 60)) for image in images], float)


def test_the_pair_is_in_step(name, saved):
    def inputs(notebook):
        return [(c.cell_type, c.source, c.metadata.get("tags")) for c in notebook.cells]

    assert inputs(saved) == inputs(read_notebook(name)), REMEDY


def test_it_reads_well_unrun(saved, root):
    assert all(cell.execution_count for cell in saved.cells if cell.cell_type == "code"), REMEDY
    text = nbformat.writes(saved)
    assert WIDGET not in text and str(root) not in text and '"stderr"' not in text, REMEDY


def test_saved_pictures_are_current(name, saved, executed, root, monkeypatch):
    monkeypatch.chdir(root / "notebooks")
    fresh = thumbnails(executed.get(name) or run_packaged(read_notebook(name), name))
    assert len(fresh) == len(thumbnails(saved)) > 0, REMEDY
    assert np.abs(fresh - thumbnails(saved)).max() < 25, REMEDY
