"""The exported pages, in real Chromium."""

import io
import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from gp_helpers import additive_cov, gp_log_prob, gp_predict
from gp_report.cli import TITLE, main
from gp_report.site.report import assemble
from recipes import uniform


@pytest.fixture(scope="module")
def files(executed):
    return assemble(executed, TITLE, show_code=True).files


@pytest.fixture(scope="module")
def report(files, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "index.html"
    path.write_bytes(files["index.html"])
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


def value(locator):
    return float(locator.inner_text().replace("−", "-").replace(",", ""))


def test_size_and_results(report, files, experiments):
    assert report.stat().st_size < 10e6
    results = pd.read_csv(io.BytesIO(files["results.csv"]), index_col=["data", "model"])
    assert list(results.index.unique("data")) == ["Dataset 1", "Dataset 2", "ethanol"]
    assert list(results.mse["Dataset 2"]) == pytest.approx(list(experiments[1].table.mse))


def test_the_first_screen_is_the_answer_a_table_and_a_figure(page):
    expect(page.locator("h1")).to_have_text(TITLE)
    opening = page.locator(".opening")
    answer = opening.locator("p").first.inner_text()
    assert len(answer.split()) <= 120 and "stand-ins" in answer
    assert [opening.locator(part).count() for part in ("table", ".picture", "pre")] == [1, 1, 0]
    box = opening.locator("img").first.bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]


def test_it_reads_as_one_article(page):
    page.locator("#show-code").uncheck()
    assert not any(raw in page.inner_text("main") for raw in ("$", "\\eta", "In [", "import "))
    assert page.locator(".formula svg").first.bounding_box()["height"] > 30
    assert page.evaluate("[...document.images].every(i => i.naturalWidth && i.alt.length > 20)")
    assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")
    assert page.locator("figure:not(.table)").count() == page.locator("figcaption").count() > 12


def test_one_switch_governs_all_the_code_which_includes_the_whole_helper(page, root):
    shown = set(page.inner_text("main").splitlines())
    assert set((root / "gp_helpers.py").read_text("utf-8").splitlines()) <= shown
    assert (
        sum("= gp_find_hypers(x_train" in text for text in page.locator("pre").all_inner_texts())
        == 2
    )
    page.get_by_role("switch").uncheck()
    expect(page.locator("pre:visible")).to_have_count(0)


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    shrunk = (
        "[...document.querySelectorAll('img[width]')].map(i => i.width / i.getAttribute('width'))"
    )
    assert min(page.evaluate(shrunk)) > 0.7
    assert all(panel.bounding_box()["height"] < 700 for panel in page.locator(".panel").all())


def test_print_keeps_the_pictures_and_drops_the_controls(page):
    page.emulate_media(media="print")
    expect(page.locator("input:visible, button:visible")).to_have_count(0)
    assert page.locator("img:visible").count() == page.locator("img").count()


def test_picking_a_point_on_the_map_shows_that_fit(page, experiments):
    data, best = experiments[0].data, experiments[0].fits["additive GP"]
    area, reading = page.locator("gp-landscape .map"), page.locator("gp-landscape .reading")

    def shown():
        *rhos, sigma = map(float, re.findall(r"[\d.]+", reading.inner_text().split("\n")[0]))
        return sigma, rhos, *map(value, reading.locator("b").all())

    assert shown()[2] == pytest.approx(best.log_prob, abs=0.06)
    at_peak, size = page.locator("gp-landscape svg").inner_html(), area.bounding_box()
    area.click(position={"x": 0.3 * size["width"], "y": 0.1 * size["height"]})  # top left
    sigma, rhos, log_prob, mse = shown()
    assert rhos[0] < 1 and rhos[1] > 10 and page.locator("gp-landscape svg").inner_html() != at_peak
    cases, tries = (
        (data.x_train, data.y_train),
        [[sigma, eta, *rhos] for eta in np.geomspace(0.2, 9, 30)],
    )
    hypers = max(tries, key=lambda h: gp_log_prob(*cases, additive_cov, h))
    assert log_prob == pytest.approx(gp_log_prob(*cases, additive_cov, hypers), abs=0.5)
    errors = data.y_test - gp_predict(*cases, data.x_test, additive_cov, hypers)
    assert mse == pytest.approx(np.mean(errors**2), rel=0.02)
    area.press("ArrowDown")
    assert shown()[1][0] == rhos[0] and shown()[1][1] < rhos[1]


def test_the_map_answers_to_touch(browser, report):
    page = browser.new_page(has_touch=True, viewport={"width": 390, "height": 700})
    page.goto(report.as_uri())
    before = page.locator("gp-landscape .reading").inner_text()
    page.locator("gp-landscape .map").tap(position={"x": 200, "y": 50})
    assert page.locator("gp-landscape .reading").inner_text() != before
    page.close()


def test_every_slider_changes_its_picture_and_tells_the_truth(page, experiments):
    fits = [fit for experiment in experiments for fit in experiment.fits.values()]
    for panel, fit in zip(page.locator(".panel").all()[1:], fits, strict=True):
        seen = [panel.locator("img").screenshot()]
        for slider in panel.locator("input[type=range]").all():
            for _ in range(3):
                slider.press("ArrowRight")
            seen.append(panel.locator("img").screenshot())
            hypers = [float(value) for value in panel.locator("output").all_inner_texts()]
            shown = value(panel.locator(".readout b"))
            assert shown == pytest.approx(gp_log_prob(fit.x, fit.y, fit.cov, hypers), rel=0.01)
        assert len(set(seen)) == 5
        panel.locator("button").click()
        expect(panel.locator(".readout")).to_contain_text("at the fit")
        assert panel.locator("img").screenshot() == seen[0]


def test_nbconvert_gives_a_students_notebook_the_same_page(browser, tmp_path):
    (tmp_path / "mine.py").write_text("TITLE = 'From my own module'")
    cells = [
        new_markdown_cell("# My homework\n\n## Fit $\\sigma^2$"),
        new_code_cell(
            "import matplotlib.pyplot as plt, mine; print(mine.TITLE); plt.plot([1, 2]);"
        ),
        new_code_cell(
            "from gp_report import Explorer\nfrom gp_report.assignment.article.examples import "
            "seasons\nExplorer(*seasons())"
        ),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "my.ipynb")
    command = [sys.executable, "-m", "nbconvert", "--to", "article", "--execute", "my.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True)
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "my.html").as_uri())
    expect(page.locator("h1")).to_have_text("My homework")
    expect(page.locator("pre.printed")).to_have_text("From my own module")
    assert page.locator("h2 svg").count() == page.locator(".picture img").count() == 1
    page.locator("input[type=range]").first.press("ArrowRight")
    expect(page.locator(".readout").first).to_contain_text("below the fit")
    page.close()


def test_a_table_with_long_foreign_names_fits_a_phone(browser, tmp_path):
    _, x, f, noise = uniform(0, 80)
    names = ["反応温度" * 8, "a_very_long_name_" * 5, "Выход <b>"]
    x.assign(y=f + 4 * x.a * x.b + noise).set_axis(names, axis=1).to_csv(tmp_path / "t.csv")
    assert main([str(tmp_path / "t.csv"), "--out", str(tmp_path)]) == 0
    page = browser.new_page(offline=True, viewport={"width": 390, "height": 700})
    page.goto((tmp_path / "index.html").as_uri())
    page.locator("summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("[...document.images].every(i => i.naturalWidth)")
    assert page.locator("img[src^='data:image/svg']").count() == 5  # wherever the first name is
    page.close()
