"""The exported pages, in real Chromium."""

import io
import re

import numpy as np
import pandas as pd
import pytest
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
    assert report.stat().st_size < 4e6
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
    assert page.locator("mjx-container[display] svg").first.bounding_box()["height"] > 30
    assert page.evaluate("[...document.images].every(i => i.naturalWidth && i.alt.length > 20)")
    assert page.evaluate("[...document.links].every(a => document.getElementById(a.hash.slice(1)))")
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
    assert all(panel.bounding_box()["height"] < 700 for panel in page.locator(".gp-panel").all())


def test_print_keeps_the_pictures_and_drops_the_controls(page):
    page.emulate_media(media="print")
    expect(page.locator("input:visible, button:visible")).to_have_count(0)
    assert page.locator("img:visible").count() == page.locator("img").count()


def test_without_scripts_every_picture_shows_and_says_its_setting(browser, report):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report.as_uri())
    expect(page.locator(".gp-panel img:visible, .gp-landscape img:visible")).to_have_count(6)
    expect(page.locator(".gp-setting")).to_contain_text(["At the fit: σ = "] * 5)
    expect(page.locator("input[type=range], button")).to_have_count(0)
    page.close()


def test_picking_a_point_on_the_map_shows_that_fit(page, experiments):
    data, best = experiments[0].data, experiments[0].fits["additive GP"]
    area, reading = page.locator(".gp-landscape .map"), page.locator(".gp-landscape .reading")

    def shown():
        *rhos, sigma, eta = map(float, re.findall(r"[\d.]+", reading.inner_text())[:4])
        return [sigma, eta, *rhos], *map(value, reading.locator("b").all())

    assert shown()[1] == pytest.approx(best.log_prob, abs=0.06)
    at_peak, size = page.locator(".gp-landscape").inner_html(), area.bounding_box()
    area.click(position={"x": 0.3 * size["width"], "y": 0.1 * size["height"]})  # top left
    (hypers, log_prob, mse), cases = shown(), (data.x_train, data.y_train)
    assert hypers[2] < 1 and hypers[3] > 10
    assert log_prob == pytest.approx(gp_log_prob(*cases, additive_cov, hypers), abs=0.1)
    errors = data.y_test - gp_predict(*cases, data.x_test, additive_cov, hypers)
    assert mse == pytest.approx(np.mean(errors**2), rel=0.01)
    area.press("ArrowDown")
    assert shown()[0][2] == hypers[2] and shown()[0][3] < hypers[3]
    page.locator(".gp-landscape button").click()
    assert page.locator(".gp-landscape").inner_html() == at_peak


def test_on_a_phone_a_tap_picks_a_point_and_a_swipe_scrolls(browser, report):
    page = browser.new_page(has_touch=True, viewport={"width": 390, "height": 700})
    page.goto(report.as_uri())
    area, reading = page.locator(".gp-landscape .map"), page.locator(".gp-landscape .reading")
    before = reading.inner_text()
    area.tap(position={"x": 200, "y": 50})
    picked, box, top = reading.inner_text(), area.bounding_box(), page.evaluate("scrollY")
    session = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * i) for i in range(1, 9))]:
        finger = {"x": box["x"] + 150, "y": box["y"] + 250 - rise}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function(f"scrollY > {top + 100}", timeout=5000)
    assert before != picked == reading.inner_text()
    page.close()


def test_the_sliders_jump_to_the_peaks_of_each_table(page):
    tables = page.locator("figure.table")
    for name, caption in ("Peak from all ones", "from all ones"), ("Back to", "several starts"):
        for i, panel in enumerate(page.locator(".gp-panel:has(canvas)").all()):
            rows = tables.filter(has_text=caption).nth(i // 2).locator("tbody tr").all()[:6]
            panel.get_by_role("button", name=name).click()
            expect(panel.locator("output, .gp-readout b")).to_have_text(
                [row.locator("td").nth(i % 2).inner_text() for row in rows]
            )
    assert i == 3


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


def test_right_to_left_names_keep_their_order_and_a_phone_shows_every_column(browser, tmp_path):
    _, x, f, noise = uniform(0, 80, 3)
    names = ["גובה", "משקל", "a_rather_long_name", "y"]
    table = x.assign(y=1000 * (f + 4 * x.a * x.b + noise)).set_axis(names, axis=1)
    table.to_csv(tmp_path / "t.csv", index=False)
    assert main([str(tmp_path / "t.csv"), "--out", str(tmp_path)]) == 0
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "index.html").as_uri())
    first, second = page.locator("tbody th").first.evaluate(
        """({ firstChild: text }, names) => names.map((name) => {
            const range = new Range(), at = text.data.indexOf(name);
            range.setStart(text, at), range.setEnd(text, at + name.length);
            return range.getBoundingClientRect().x;
        })""",
        names[:2],
    )
    assert first < second
    page.set_viewport_size({"width": 360, "height": 700})
    box = page.get_by_role("columnheader", name="share").bounding_box()
    assert box["x"] + box["width"] <= 360 - 15
    page.close()
    effects = pd.read_csv(tmp_path / "effects.csv")
    assert list(effects.input[:3]) == names[:3] and set(effects.by[3:]) == set(names[:2])
    assert effects.eval("low < estimate < high").all()
