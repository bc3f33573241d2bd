import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from gp_report import compare, load_columns
from gp_report.assignment.article.datasets import ETHANOL, load_dataset
from gp_report.assignment.article.experiment import Experiment
from gp_report.site.running import ASSIGNMENT, read_notebook, run_packaged


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def textbook(root):
    """Reads the inputs and the response of one of R's classic tables."""

    def read(name):
        table = pd.read_csv(root / f"tests/expected/textbook/{name}.csv")
        return table.iloc[:, :-1], table.iloc[:, -1]

    return read


@pytest.fixture(scope="session")
def experiments():
    return [Experiment.run(load_dataset(number)) for number in (1, 2)]


@pytest.fixture(scope="session")
def ethanol():
    return compare(*load_columns(ETHANOL))


@pytest.fixture(scope="session")
def executed():
    """The assignment's notebooks, freshly run for export."""
    return {name: run_packaged(read_notebook(name), name) for name in ASSIGNMENT}


@pytest.fixture(scope="session")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no Chromium on PATH: install it, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
