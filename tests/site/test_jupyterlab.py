"""The notebooks under a plain `jupyter lab`, in real Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from gp_helpers import additive_cov, gp_log_prob
from gp_report import Explorer
from gp_report.assignment import load_dataset
from gp_report.display.channels import MARK, WIDGET
from gp_report.site.saving import tidy
from references import sample


@pytest.fixture(scope="module")
def folder(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    for suffix in "ipynb", "py":
        shutil.copy(root / f"notebooks/dataset1.{suffix}", folder)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    """JupyterLab on loopback, with no options but those that keep it off the network."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"
    options = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token=t
        --LabApp.expose_app_in_browser=True --LabApp.news_url=None
        --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"""
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options.split()],
        cwd=folder,
        env=os.environ | dict.fromkeys(homes, str(folder / "home")),
    )
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.2)
    yield f"http://127.0.0.1:{port}/lab/tree/dataset1.ipynb?token=t&reset"
    server.terminate()
    server.wait(30)


def open_notebook(browser, address):
    page = browser.new_page(viewport={"width": 1300, "height": 9000})  # every cell in view
    page.set_default_timeout(90_000)
    page.goto(address)
    page.wait_for_selector(".jp-Cell:last-of-type img")  # the sliders' still
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    return page


@pytest.fixture(scope="module")
def page(browser, address):
    """The notebook, after Run All."""
    page = open_notebook(browser, address)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.wait_for_selector("img.widget-image")
    yield page
    page.close()


def test_slider_labels_are_whole(page):
    labels = page.locator(".widget-slider .widget-label")
    expect(labels).to_have_count(8)
    assert all(label.evaluate("e => e.scrollWidth <= e.clientWidth") for label in labels.all())


def test_a_quick_drag_draws_the_latest_position_and_not_every_step(page):
    image, handle = page.locator("img.widget-image").first, page.locator(".noUi-handle").nth(2)
    image.evaluate("""image => {
        window.drawn = 0;
        new MutationObserver(changes => window.drawn += changes.length)
            .observe(image, { attributeFilter: ["src"] });
    }""")
    # The browser usually holds a move back until the last is answered. Send sixty that it has not.
    handle.evaluate("""async handle => {
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        const sent = new Promise(found => kernel.anyMessage.connect((_, { direction, msg }) =>
            direction == "send" && msg.content.data?.state?.value && found(msg.content)));
        const slider = handle.closest(".noUi-target").noUiSlider;
        slider.set(Number(slider.get()) - 0.1);
        const { comm_id, data } = await sent;
        await new Promise(settled => setTimeout(settled, 1500));
        for (let step = 1; step <= 60; step++) {
            const state = { value: data.state.value * 0.97 ** step };
            kernel._comms.get(comm_id).send({ ...data, state });
        }
    }""")
    expect(page.get_by_text("below the fit")).to_be_visible(timeout=30_000)
    page.wait_for_timeout(3000)
    assert 0 < page.evaluate("drawn") < 15
    hypers = [float(text) for text in page.locator(".widget-readout").all_inner_texts()[:4]]
    data, said = load_dataset(1), page.get_by_text("below the fit").inner_text()
    log_prob = gp_log_prob(data.x_train, data.y_train, additive_cov, hypers)
    assert -float(re.search(r"−([\d.]+),", said)[1]) == pytest.approx(log_prob, abs=0.15)

    handle.hover()
    box, before = handle.bounding_box(), page.get_by_text("below the fit").inner_text()
    page.mouse.down()
    page.mouse.move(box["x"] + 150, box["y"] + 5, steps=40)
    expect(page.get_by_text("below the fit")).not_to_have_text(before)  # before letting go
    page.mouse.up()
    page.wait_for_timeout(1000)  # a hand takes a moment to reach the button
    page.locator(".widget-button", has_text="Back to the fit").first.click()
    expect(page.get_by_text(", at the fit")).to_have_count(2, timeout=30_000)
    page.wait_for_timeout(1000)  # and it stays there once the sliders have echoed their values
    expect(page.get_by_text(", at the fit")).to_have_count(2)


def test_the_map_answers_to_mouse_and_keys(page):
    area, reading = page.locator(".gp-landscape .map"), page.locator(".gp-landscape .reading")
    seen = [reading.inner_text()]
    area.click(position={"x": 200, "y": 50})
    seen.append(reading.inner_text())
    page.keyboard.press("ArrowDown")
    assert len({*seen, reading.inner_text()}) == 3


def test_saving_adds_no_noise_and_reopening_has_sliders(page, browser, address, folder, root):
    def skeleton(path):
        """All but the outputs' contents, whose last digits depend on the machine."""
        notebook = json.loads(path.read_text("utf-8"))
        del notebook["metadata"]["language_info"]["version"]
        for output in (o for cell in notebook["cells"] for o in cell.get("outputs", [])):
            output["data"] = sorted(output["data"])
        return notebook

    saved, before = folder / "dataset1.ipynb", (folder / "dataset1.ipynb").stat().st_mtime
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.evaluate("jupyterapp.commands.execute('kernelmenu:shutdown')")
    assert saved.stat().st_mtime > before
    assert (folder / "dataset1.py").read_bytes() == (root / "notebooks/dataset1.py").read_bytes()
    assert skeleton(saved) == skeleton(root / "notebooks/dataset1.ipynb")
    reopened = open_notebook(browser, address)
    expect(reopened.get_by_text("model not found")).to_have_count(0)
    reopened.locator(".gp-panel input").first.press("ArrowRight")  # these need no kernel
    expect(reopened.locator(".gp-readout").first).to_contain_text("below the fit")
    reopened.close()


def test_the_file_menu_exports_a_page_with_working_sliders(browser, address, tmp_path):
    page = open_notebook(browser, address)
    page.get_by_role("menuitem", name="File").click()
    page.get_by_text("Save and Export Notebook As").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Article").click()
    download.value.save_as(tmp_path / "page.html")
    page.close()
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "page.html").as_uri())
    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.locator(".gp-readout").first).to_contain_text("below the fit")
    page.close()


def test_saving_changes_only_our_own_outputs():
    def notebook(*ours):
        theirs = {"data": {WIDGET: {}, "image/png": ""}, "metadata": {}}
        cell = {"cell_type": "code", "metadata": {"execution": {}}, "outputs": [theirs, *ours]}
        return {"metadata": {"language_info": {"name": "python", "version": "3"}}, "cells": [cell]}

    data, metadata = Explorer(*sample(20)).widget._repr_mimebundle_()
    progress = {"data": {}, "metadata": {MARK: {"progress": True}}}
    tidy(saved := notebook(progress, {"data": dict(data), "metadata": metadata}))
    del data[WIDGET]
    assert saved == notebook({"data": data, "metadata": metadata})
