"""What nbval cannot see: the sliders' callbacks, and which way up a picture is."""

import gc
import io
import tracemalloc

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.contour import ContourSet
from PIL import Image

from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict
from gp_report import Explorer, combined_cov
from gp_report.assignment import examples, pictures
from gp_report.assignment.explorer.canvas import SHADES, Canvas
from gp_report.assignment.fitting.own_covariance import count_hypers
from gp_report.display.channels import WIDGET
from gp_report.display.contours import contours
from gp_report.display.numerals import decimals
from gp_report.display.plane import Plane
from references import sample


@pytest.fixture
def explorer(experiments):
    data = experiments[1].data
    return Explorer(data.x_train, data.y_train, experiments[1].fits.values())


def test_it_fits_for_itself_and_opens_at_the_fit(experiments):
    data, fits = experiments[1].data, experiments[1].fits.values()
    explorer = Explorer(data.x_train, data.y_train)
    assert isinstance(explorer.widget, ipywidgets.Box)
    for panel, fit in zip(explorer.panels, fits, strict=True):
        assert [s.value for s in panel.sliders.values()] == pytest.approx(fit.hypers, rel=0.01)
        assert all(slider.continuous_update for slider in panel.sliders.values())
        assert "at the fit" in panel.readout.value
        steps = [(np.log10(s.value) - s.min) / s.step for s in panel.sliders.values()]
        assert steps == pytest.approx(np.round(steps))


@pytest.mark.parametrize("place", range(4))
def test_a_slider_redraws_its_own_model_and_the_button_undoes_it(explorer, place):
    other, panel = explorer.panels
    fit, before, untouched = panel.model.fit, panel.image.value, other.image.value
    panel.sliders[place].value *= 3
    log_prob = gp_log_prob(fit.x, fit.y, fit.cov, [s.value for s in panel.sliders.values()])
    assert panel.image.value != before and other.image.value == untouched
    assert (
        f"<b>{decimals(log_prob)}</b>, {decimals(fit.log_prob - log_prob)} below"
        in panel.readout.value
    )
    assert f"against {panel.model.labels[place]}" in panel.readout.value
    panel.button.click()
    assert panel.image.value == before
    assert [s.value for s in panel.sliders.values()] == pytest.approx(fit.hypers)


@pytest.mark.parametrize(
    "data",
    [sample(100), sample(40, noise=0), (sample(60, 3)[0] * 1e9, sample(60, 3)[1] + 1e6)],
    ids=["noisy", "on the floor", "odd units"],
)
def test_every_corner_of_the_sliders_draws(data):
    for panel in Explorer(*data).panels:
        for ends in np.ndindex(2, 2, 2, 2):
            for slider, end in zip(panel.sliders.values(), ends, strict=True):
                slider.value = 10 ** (slider.max if end else slider.min)
            Image.open(io.BytesIO(panel.image.value)).verify()
            assert "nan" not in panel.readout.value


def test_memory_does_not_grow_over_a_thousand_moves():
    slider, used = Explorer(*sample(30)).panels[0].sliders[2], []
    tracemalloc.start()
    for moves in 50, 1000:
        for power in np.linspace(slider.min, slider.max, moves):
            slider.value = 10**power
        gc.collect()
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 200_000


def test_it_shows_a_widget_with_a_still_behind_it(explorer):
    assert all(
        {WIDGET, "text/html", "image/png"} <= set(shown._repr_mimebundle_()[0])
        for shown in (explorer, explorer.widget)
    )
    html = explorer._repr_mimebundle_()[0]["text/html"]
    assert "At the fit: σ = 0.765, η = 0.670, ρ x1 = 0.476, ρ x2 = 1.63." in html


def test_buttons_climb_and_jump_and_the_test_error_follows(experiments):
    data, fit = experiments[0].data, experiments[0].fits["additive GP"]
    (panel,) = Explorer(*data.train, [fit], x_test=data.x_test, y_test=data.y_test).panels
    climb, _, from_ones = panel.buttons
    panel.sliders[0].value *= 3
    climb.click()
    assert panel.hypers == pytest.approx(fit.hypers, rel=0.01)
    from_ones.click()
    stuck = gp_find_hypers(fit.x, fit.y, additive_cov, [1, 1, 1, 1])
    errors = data.y_test - gp_predict(fit.x, fit.y, data.x_test, additive_cov, stuck)
    assert [slider.value for slider in panel.sliders.values()] == pytest.approx(stuck)
    assert f"test MSE <b>{np.mean(errors**2):.3f}</b>" in panel.readout.value


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ({"x_test": np.ones((3, 2))}, "both x_test and y_test"),
        ({"x_test": np.ones((3, 3)), "y_test": np.ones(3)}, "x_test has 3 columns"),
        ({"x_test": np.ones((3, 2)), "y_test": np.ones(4)}, "each of the 3 rows"),
    ],
)
def test_bad_test_cases_are_refused(test, message):
    with pytest.raises(ValueError, match=message):
        Explorer(*sample(20), **test)


def test_any_pair_can_be_drawn():
    x, y = sample(60, 3)
    table = pd.DataFrame(x, columns=["a", "b", "c"])
    for pair in ("c", "a"), (2, 0):
        explorer = Explorer(table, y, pair=pair)
        assert explorer.models[0].canvas.plane.pair == (2, 0) and "b = " in explorer.caption
        assert explorer.models[0].labels[2:] == ["ρ c", "ρ a"]
        assert list(explorer.panels[0].sliders) == [0, 1, 4, 2]
    for pair in ("a", "a"), ("a", "z"), (0, 3), (0, 1, 2):
        with pytest.raises(ValueError, match="pair must be two of the inputs"):
            Explorer(table, y, pair=pair)


@pytest.mark.parametrize(
    ("covf", "count"),
    [
        (lambda a, b, h: 1 + h[1] ** 2 * a @ b, 2),
        (lambda a, b, h: h[1] ** 2 * np.exp(-np.sum(np.abs(a - b) / h[2:])), 4),
        (lambda a, b, h: h[1] ** 2 * np.cos((a[0] - b[0]) / h[2]) + h[3] + h[4] * a[1] * b[1], 5),
        (additive_cov, 4),
        (combined_cov, 7),
    ],
)
def test_any_covariance_gets_a_slider_for_each_hyperparameter(covf, count):
    x, y = examples.seasons()
    (panel,) = Explorer(x[:15], y[:15], covf=covf).panels
    assert len(panel.sliders) == count
    panel.sliders[0].value *= 2
    log_prob = gp_log_prob(x[:15], y[:15], covf, [s.value for s in panel.sliders.values()])
    assert f"<b>{decimals(log_prob)}</b>" in panel.readout.value


def periodic(a, b, h):
    _, eta, period, slope = h
    return (
        100
        + eta**2 * np.exp(-(np.sin(np.pi * (a[0] - b[0]) / period) ** 2))
        + slope**2 * a[1] * b[1]
    )


def by_frequency(a, b, h):
    return 100 + h[1] ** 2 * np.cos(2 * np.pi * h[2] * (a[0] - b[0])) + h[3] ** 2 * a[1] * b[1]


@pytest.mark.parametrize("scales", [(1, 1), (1e6, 1e-3)])
@pytest.mark.parametrize(
    "covf", [periodic, lambda a, b, h: h[1] * np.exp(-np.sum(((a - b) / h[2:]) ** 2))]
)
def test_hyperparameters_are_counted_on_a_sorted_grid(covf, scales):
    grid = np.mgrid[:12, :12].reshape(2, -1).T * np.array(scales, float)
    assert count_hypers(covf, grid) == count_hypers(covf, grid[:, ::-1]) == 4


@pytest.mark.parametrize(
    ("covf", "period", "expected"),
    [(periodic, 0.3, 0.3), (periodic, 365, 365), (by_frequency, 12, 1 / 12)],
)
def test_a_students_own_period_is_found_and_drawn(covf, period, expected):
    rng = np.random.default_rng(1)
    x = rng.random((30, 2)) * [8 * period, 1]
    y = np.sin(2 * np.pi * x[:, 0] / period) + 2 * x[:, 1] + rng.normal(0, 0.2, 30)
    (model,) = Explorer(x, y, covf=covf).models
    assert model.fit.hypers[2] == pytest.approx(expected, rel=0.02)
    assert len(model.canvas.plane.across) > 6 * 8 > len(model.canvas.plane.up)


def bump(x):
    """High near x1 = 0.8, x2 = 0.3, which no flip or transposition leaves in place."""
    return np.exp(-20 * ((x - [0.8, 0.3]) ** 2).sum(1))


def test_slider_pictures_are_the_right_way_up():
    plane = Plane.through(np.eye(2), ["x1", "x2"])
    canvas = Canvas(plane, np.eye(2), np.linspace(0, 1, 11), "y")
    bands = np.asarray(canvas.draw(bump(plane.points)))[canvas.box] // SHADES
    down, across = np.argwhere(bands == 10).mean(0) / bands.shape
    assert (across, 1 - down) == pytest.approx((0.8, 0.3), abs=0.01)


def test_contours_are_the_right_way_up_on_the_shipped_grid(experiments):
    grid = experiments[0].data.plane.points
    axes = contours(Plane(grid, (0, 1), ["x1", "x2"]), {"bump": bump(grid)}, "y")[0]
    filled = next(c for c in axes.collections if isinstance(c, ContourSet))
    assert len(grid) == 51 * 51 and axes.get_xlabel() == "x1"
    assert filled.get_paths()[-1].vertices.mean(0) == pytest.approx([0.8, 0.3], abs=0.02)


def test_contours_fade_far_from_the_cases_which_alone_set_the_scale():
    plane, cases = Plane.through(np.eye(2), ["a", "b"]), np.linspace([0, 0], [1, 1], 50)
    off_diagonal = np.abs(plane.points[:, 0] - plane.points[:, 1])
    axes = contours(plane, {"": off_diagonal}, "y", cases, fade=True)[0]
    veil = axes.images[0].get_array()[..., 3]
    assert veil[25, 25] == 0 and veil[0, -1] > 0.8
    assert axes.collections[0].levels[-1] < 0.2


def test_all_four_surfaces_share_one_colour_scale(experiments):
    panels = pictures.predictions(experiments[1]).panels
    assert len({tuple(axes.collections[0].levels) for axes in panels}) == 1
