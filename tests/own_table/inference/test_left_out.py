"""A large table is scored from one fit, by leaving out each row in turn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from gp_helpers import additive_cov, gp_predict
from gp_report import compare
from gp_report.assignment.fitting.fits import ADDITIVE, Fit
from gp_report.assignment.fitting.spline import Spline
from gp_report.own_table.inference import products
from recipes import planted_pairs, uniform
from references import sample


@pytest.mark.parametrize("n", [40, 600], ids=["dense", "low rank"])
def test_a_gps_left_out_prediction_is_that_from_the_other_cases(n):
    (x, y), hypers = sample(n), [0.3, 1, 0.4, 0.5]
    expected = gp_predict(x[1:], y[1:], x[:1], additive_cov, hypers)[0]
    assert Fit(ADDITIVE, x, y, hypers).left_out()[0] == pytest.approx(expected, abs=1e-6)


def test_a_splines_does_not_depend_on_the_cases_own_response():
    x, y = sample(400)
    moved = y + 0.3 * (np.arange(400) == 7)
    first, second = Spline(x, y), Spline(x, moved)
    pull = second.predict(x[7:8]) - first.predict(x[7:8])
    assert abs(second.left_out()[7] - first.left_out()[7]) < 0.15 * pull[0]


@pytest.mark.parametrize("kind", ["numbers", "outcomes", "counts"])
def test_every_models_error_is_that_of_unseen_rows(kind):
    rng, x, f, noise = uniform(0, 8000)
    x["time"] = exposure = rng.uniform(1, 3, len(x))
    y, keywords = {
        "numbers": (f + 2 * x.a * x.b + noise, {}),
        "outcomes": (pd.Series(rng.random(len(x)) < expit(f)), {}),
        "counts": (pd.Series(rng.poisson(np.exp(f) * exposure)), {"exposure": "time"}),
    }[kind]
    # The same rows are scored both ways: left out one by one, and by a fit to the other half.
    own = compare(x[:4000], y[:4000], **keywords)
    unseen = compare(x[4000:], y[4000:], x[:4000], y[:4000], **keywords)
    assert own.leaves_one_out and not unseen.leaves_one_out
    assert_allclose(own.table.mse, unseen.table.mse, rtol=0.025)
    assert own.held_out.eval("low <= observed <= high").mean() > 0.94


def test_copies_and_rows_with_no_weight_are_scored_too():
    _, x, f, noise = uniform(0, 2500)
    x, y = pd.concat([x, x], ignore_index=True), np.tile(f + noise, 2)
    held = compare(x, y).held_out
    assert_allclose(held[:2500], held[2500:])
    result = compare(x[:2500], y[:2500], weights=np.arange(2500) > 0)
    assert result.leaves_one_out
    assert result.held_out.predicted[0] == pytest.approx(result.predict(x[:1])[0])


def test_groups_and_many_hyperparameters_still_get_new_fits():
    _, x, f, noise = uniform(0, 2100)
    assert not compare(x, f + noise, group=np.arange(2100) // 30).leaves_one_out
    assert not compare(*planted_pairs(0, n=2100, p=12)).leaves_one_out


def test_remembered_inner_products_are_those_of_a_fresh_pass(monkeypatch):
    x, y = planted_pairs(0, pairs=("ab", "cd"), n=7000, p=4)
    remembered = compare(x, y).pairs
    monkeypatch.setattr(products, "_known_for", lambda design: {})
    assert remembered.interacts.sum() == 2
    pd.testing.assert_frame_equal(compare(x, y).pairs, remembered, rtol=1e-4)
