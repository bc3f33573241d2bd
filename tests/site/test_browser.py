"""The exported page and a live notebook, in real Chromium."""

import io
import os
import shutil
import socket
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

from gp_helpers import gp_log_prob
from gp_report.cli import SUBTITLE, TITLE
from gp_report.display.channels import WIDGET
from gp_report.site import export


@pytest.fixture(scope="module")
def report(executed, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "index.html"
    path.write_text(export.render(executed, TITLE, SUBTITLE), encoding="utf-8")
    return path


@pytest.fixture
def page(report, browser):
    """The report, offline. Any request or script error fails the test."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url == report.as_uri() or faults.append(r.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert not faults


def test_size_and_results(report, executed, experiments):
    assert report.stat().st_size < 12e6
    results = pd.read_csv(io.StringIO(export.results_csv(executed)), index_col=["data", "model"])
    assert list(results.index.unique("data")) == ["Dataset 1", "Dataset 2", "ethanol"]
    assert list(results.mse["Dataset 2"]) == pytest.approx(list(experiments[1].table.mse))


def test_it_reads_as_one_article(page):
    expect(page.locator("h1")).to_have_count(1)
    expect(page.locator("header + .findings")).to_contain_text("stand-ins")
    text = page.inner_text("main")
    assert not any(raw in text for raw in ("$", "\\eta", "In [", "import "))
    assert page.locator(".formula svg path").count() > 50
    assert page.locator(".formula svg").first.bounding_box()["height"] > 30
    assert page.evaluate("[...document.images].every(i => i.naturalWidth && i.alt.length > 20)")
    assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")
    numbers = page.locator("figure:not(.table) > figcaption b").all_inner_texts()
    assert numbers == [f"Figure {i}." for i in range(1, len(numbers) + 1)] and numbers
    page.locator("summary").first.click()
    expect(page.locator("details pre").first).to_be_visible()


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_every_slider_changes_its_picture_and_tells_the_truth(page, experiments):
    fits = [fit for experiment in experiments for fit in experiment.fits.values()]
    for panel, fit in zip(page.locator(".panel").all(), fits, strict=True):
        seen = [panel.locator("img").screenshot()]
        for slider in panel.locator("input[type=range]").all():
            for _ in range(3):
                slider.press("ArrowRight")
            seen.append(panel.locator("img").screenshot())
            hypers = [float(value) for value in panel.locator("output").all_inner_texts()]
            shown = float(
                panel.locator(".readout b").inner_text().replace("−", "-").replace(",", "")
            )
            assert shown == pytest.approx(gp_log_prob(fit.x, fit.y, fit.cov, hypers), rel=0.01)
        assert len(set(seen)) == 5
        panel.locator("button").click()
        expect(panel.locator(".readout")).to_contain_text("at the fit")
        assert panel.locator("img").screenshot() == seen[0]


@pytest.fixture
def lab(root, tmp_path):
    """JupyterLab on loopback as `make lab` starts it, with a copy of one notebook."""
    for suffix in "py", "ipynb":
        shutil.copy(root / f"notebooks/dataset2.{suffix}", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"
    options = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token=t
        --LabApp.expose_app_in_browser=True --LabApp.news_url=None
        --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
        --ContentsManager.pre_save_hook=gp_report.site.saving.keep_stills"""
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options.split()],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(folders, str(tmp_path / "home")),
    )
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.2)
    yield f"http://127.0.0.1:{port}/lab/tree/dataset2.ipynb?token=t"
    server.terminate()
    server.wait(30)


def test_dragging_a_slider_in_jupyterlab(browser, lab, tmp_path):
    page = browser.new_page(viewport={"width": 1300, "height": 9000})  # every cell in view
    page.set_default_timeout(90_000)
    page.goto(lab)
    page.wait_for_selector(".jp-Cell:last-of-type .jp-RenderedImage img")  # the still, unrun
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    image, handle = page.locator("img.widget-image").first, page.locator(".noUi-handle").nth(2)
    before = image.screenshot()

    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] - 60, box["y"] + 5, steps=60)
    expect(page.get_by_text("below the fit")).to_be_visible(timeout=30_000)  # before letting go
    page.mouse.up()
    page.wait_for_timeout(1000)  # a hand takes a moment to reach the button
    page.wait_for_function("document.querySelector('img.widget-image').complete")
    assert image.screenshot() != before
    page.get_by_role("button", name="Back to the fit").first.click()
    expect(page.get_by_text(", at the fit")).to_have_count(2, timeout=30_000)
    page.wait_for_timeout(1000)  # and it stays there once the sliders have echoed their values
    expect(page.get_by_text(", at the fit")).to_have_count(2)

    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.close()
    cell = nbformat.read(tmp_path / "dataset2.ipynb", 4).cells[-1]
    assert "trusted" not in cell.metadata and cell.execution_count
    assert "image/png" in cell.outputs[0].data and WIDGET not in cell.outputs[0].data
