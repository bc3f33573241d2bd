"""The page's own Gaussian process, in real Chromium, against gp_helpers."""

import io
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import Explorer, combined_cov
from gp_report.assignment import examples
from gp_report.assignment.explorer.page import page as html_of
from gp_report.assignment.explorer.page import script
from gp_report.display.numerals import decimals, number
from references import sample


@pytest.fixture
def show(browser):
    """Puts an explorer on a page, and gives its panels. A script's error fails the test."""
    page, faults = browser.new_page(offline=True, has_touch=True), []
    page.on("pageerror", lambda error: faults.append(error))

    def show(explorer):
        page.set_content(html_of(explorer.models, explorer.caption, with_frames=True))
        return page.locator(".gp-panel").all()

    yield show
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def explorer(experiments):
    data, fits = experiments[0].data, experiments[0].fits.values()
    return Explorer(*data.train, fits, x_test=data.x_test, y_test=data.y_test)


def slide(slider, place):
    slider.evaluate("(s, v) => { s.value = v; s.dispatchEvent(new Event('input')); }", place)


def setting(panel):
    panel.evaluate("() => new Promise(requestAnimationFrame)")
    return np.array(panel.evaluate("root => root.panel.hypers"), float)


@pytest.mark.parametrize("covf", [additive_cov, non_additive_cov, combined_cov])
@pytest.mark.parametrize(("p", "pair"), [(2, (0, 1)), (4, (3, 1))])
def test_the_algebra_agrees_at_random_settings(show, covf, p, pair):
    (x, y), (x_test, y_test) = sample(61, p, 1), sample(23, p, 1, seed=1)
    explorer = Explorer(x, y, covf=covf, pair=pair, x_test=x_test, y_test=y_test)
    (panel,), (model,), rng = show(explorer), explorer.models, np.random.default_rng(p)
    for hypers in np.exp(rng.uniform(-3, 2, (15, len(model.fit.hypers)))):
        log_prob, slopes, means, surface = panel.evaluate(
            """({ panel: { gp, test, grid, model } }, hypers) => [gp.condition(hypers),
            gp.gradient(), [...gp.predict(test)], gp.surface(grid, model.pair).flatMap(r => [...r])]
            """,
            hypers.tolist(),
        )
        assert log_prob == pytest.approx(gp_log_prob(x, y, covf, hypers), rel=1e-7)
        assert slopes == pytest.approx(model.fit.routes(hypers).gradient, rel=1e-4, abs=1e-5)
        for points, ours in (x_test, means), (model.canvas.plane.points, surface):
            assert ours == pytest.approx(gp_predict(x, y, points, covf, hypers), abs=1e-5)


@pytest.mark.parametrize("units", [(1, 1), (3e6, 1e-3)])
def test_all_the_sliders_move_together_and_the_words_follow(show, units):
    (x, y), (x_test, y_test) = (
        (x * units[0], (y + 5) * units[1]) for x, y in (sample(80, 2, 1), sample(50, 2, 1, seed=1))
    )
    explorer, rng = Explorer(x, y, x_test=x_test, y_test=y_test), np.random.default_rng(0)
    for panel, model in zip(show(explorer), explorer.models, strict=True):
        sliders, places = panel.get_by_role("slider").all(), rng.uniform(20, 70, 4)
        for slider, place in zip(sliders, places, strict=True):
            slide(slider, place)
        moved = model.fit.at(setting(panel) * model.fit.units)
        ends = np.array([stops[[0, -1]] for stops in model.stops.values()]).T
        assert moved.hypers == pytest.approx(ends[0] * (ends[1] / ends[0]) ** (places / 100))
        for slider, label, value in zip(sliders, model.labels, moved.hypers, strict=True):
            expect(slider).to_have_attribute("aria-valuetext", number(value))
            expect(slider).to_have_attribute("aria-label", f"{moved.name}, {label}")
        drop = decimals(model.fit.log_prob - moved.log_prob)
        expect(panel.locator(".gp-readout b")).to_have_text(
            [decimals(moved.log_prob), number(moved.mse(x_test, y_test))]
        )
        expect(panel.locator(".gp-readout")).to_contain_text(f"{drop} below the fit")

        # The painting is Python's own picture, but for the edges of bands and dots.
        png = b64decode(panel.locator("canvas").evaluate("c => c.toDataURL()").split(",")[1])
        painted = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), float)
        drawn = np.asarray(model.frame(moved.hypers).image.convert("RGB"))[model.canvas.box]
        assert np.mean(np.abs(painted - drawn).max(axis=2) > 5) < 0.08


def test_the_curve_is_the_log_probability_along_the_slider_last_moved(show, explorer):
    panel, model = show(explorer)[0], explorer.models[0]
    for j, place in (3, 70), (0, 60):
        slide(panel.get_by_role("slider").nth(j), place)
    hypers = setting(panel)
    panel.page.wait_for_function(
        "n => document.querySelector('.gp-panel').panel.curve.points.length == n",
        arg=len(model.stops[0]),
    )

    def points(text):
        return np.array([point.split(",") for point in text.split()], float)

    python = model.readout(model.frame(hypers), 0).split('points="')[1].split('"')[0]
    ours = panel.locator("polyline").get_attribute("points")
    assert points(ours) == pytest.approx(points(python), abs=0.6)
    expect(panel.locator("svg").first).to_have_attribute("aria-label", "Log probability against σ")


def test_buttons_jump_to_the_peak_from_all_ones_and_back(show, explorer):
    for panel, model in zip(show(explorer), explorer.models, strict=True):
        fit, before = model.fit, panel.locator("canvas").screenshot()
        panel.get_by_role("button", name="Peak from all ones").click()
        assert setting(panel) == pytest.approx(gp_find_hypers(fit.x, fit.y, fit.cov, [1, 1, 1, 1]))
        assert all(0 < float(s.input_value()) < 100 for s in panel.get_by_role("slider").all())
        assert panel.locator("canvas").screenshot() != before
        panel.get_by_role("button", name="Back to the fit").click()
        expect(panel.locator(".gp-readout")).to_contain_text("at the fit")
        assert panel.locator("canvas").screenshot() == before


def test_a_climb_ends_on_a_peak_from_anywhere(show, explorer):
    panels, rng = show(explorer), np.random.default_rng(0)
    panels[0].page.add_script_tag(content=script())
    for panel, fit in zip(panels, (model.fit for model in explorer.models), strict=True):
        starts = np.maximum(fit.hypers * 30 ** rng.uniform(-1, 1, (6, 4)), 0.01)
        ends = [
            fit.at(np.array(panel.evaluate(LAST_STEP, start.tolist()), float))
            for start in [np.ones(4), *starts]
        ]
        assert ends[0].log_prob == pytest.approx(fit.from_ones().log_prob, abs=0.01)
        assert all(end.climbed().log_prob < end.log_prob + 0.02 for end in ends)


LAST_STEP = "({ panel }, start) => [...climb(panel.gp, start, panel.model.search)].at(-1)"


def test_a_climb_can_be_watched_and_a_slider_stops_it(show, explorer):
    panel, fit = show(explorer)[1], explorer.models[1].fit
    sigma, climb = panel.get_by_role("slider").first, panel.get_by_role("button", name="Climb")
    slide(sigma, 90)
    sigma.evaluate("""slider => {
        window.seen = new Set();
        new MutationObserver(() => seen.add(slider.ariaValueText))
            .observe(slider, { attributes: true });
    }""")
    climb.click()
    expect(panel.get_by_role("button", name="Stop")).to_be_visible()
    expect(climb).to_be_visible(timeout=30_000)
    assert fit.at(setting(panel)).log_prob == pytest.approx(fit.log_prob, abs=0.01)
    assert panel.evaluate("() => seen.size") > 3

    slide(sigma, 90)
    climb.click()
    slide(sigma, 80)
    stopped = setting(panel)
    panel.page.wait_for_timeout(300)
    assert list(setting(panel)) == list(stopped) and float(sigma.input_value()) == pytest.approx(80)


def test_a_slider_answers_to_keys_and_touch(show, explorer):
    panel = show(explorer)[0]
    slider, before = panel.get_by_role("slider").nth(2), setting(panel)
    slider.press("ArrowRight")
    assert 1.02 < setting(panel)[2] / before[2] < 1.1
    slider.tap(position={"x": 12, "y": 8})
    assert setting(panel)[2] < before[2] / 5


def test_every_corner_of_the_sliders_draws_or_says_why_not(show):
    for panel in show(Explorer(*sample(40, noise=0))):
        for ends in np.ndindex(2, 2, 2, 2):
            for slider, end in zip(panel.get_by_role("slider").all(), ends, strict=True):
                slide(slider, 100 * end)
            setting(panel)
            assert "nan" not in panel.inner_html().lower()


def test_only_what_the_script_cannot_compute_has_frames(show):
    def own(a, b, h):
        return 1 + h[1] ** 2 * a @ b

    for explorer in Explorer(*examples.seasons(), covf=own), Explorer(*sample(1000)):
        panel, model = show(explorer)[0], explorer.models[0]
        before = panel.locator("img").get_attribute("src")
        panel.get_by_role("slider").first.press("End")
        hypers = np.r_[model.stops[0][-1], model.fit.hypers[1:]]
        expect(panel.locator(".gp-readout b")).to_have_text(decimals(model.fit.at(hypers).log_prob))
        assert panel.locator("img").get_attribute("src") != before
        assert "drawn in advance" in panel.page.inner_text("figcaption")
        assert "--execute" in explorer._repr_mimebundle_()[0]["text/html"]


def test_names_stay_text(show):
    x, y = sample(30)
    names = ["<b>'a'</b>", "</script>&lt;"]
    panel = show(Explorer(pd.DataFrame(x, columns=names), y))[0]
    labels = panel.locator("label span").all_inner_texts()
    assert labels[2] == f"ρ {names[0]}" and labels[3].startswith("ρ </scr")
