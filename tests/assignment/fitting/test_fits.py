"""The spline, and the uncertainty of a fitted Gaussian process."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, non_additive_cov
from gp_report import best_hypers
from gp_report.assignment.fitting.fits import ADDITIVE, Fit
from gp_report.assignment.fitting.scaling import Scaling
from gp_report.assignment.fitting.spline import Spline, hinges
from references import sample

H = np.array([0.3, 1, 0.4, 0.5])


def test_spline_and_its_penalties_agree_with_mgcv(root, ethanol):
    expected = (root / "tests/expected/ethanol_spline.txt").read_text().split()
    fitted = ethanol.baselines.spline.predict(ethanol.study.cases.x)
    assert_allclose(fitted, np.array(expected, float), atol=2e-3)


def test_spline_agrees_with_ridge_regression_inside_and_outside_the_data():
    x, y = sample(200, 3)
    spline, x_test = Spline(x, y), np.random.default_rng(1).uniform(-0.5, 1.5, (50, 3))

    def design(x):  # scaled so that one ridge penalty gives ours
        u, columns = (x - spline.low) / spline.span, []
        for j, (knots, penalty) in enumerate(zip(spline.knots, spline.penalties, strict=True)):
            columns.append(hinges(u[:, j], knots) * np.r_[1e4, np.full(len(knots), penalty**-0.5)])
        return np.hstack(columns)

    ridge = Ridge(alpha=1, solver="svd").fit(design(x), y)
    assert_allclose(spline.predict(x_test), ridge.predict(design(x_test)), atol=1e-5)


def test_spline_copes_with_constant_binary_and_repeated_inputs():
    t = np.linspace(0, 1, 50)
    x = np.c_[t, t, t > 0.5, np.ones(50)]
    assert_allclose(Spline(x, 3 * t + x[:, 2]).predict(x), 3 * t + x[:, 2], atol=1e-5)


@pytest.mark.parametrize("n", [40, 900])
def test_a_fit_survives_pickling(n):
    x, y = sample(n)
    fit = Fit(ADDITIVE, x, y, H)
    expected = fit.predict(x)
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(x), expected, rtol=0, atol=0)


def test_component_bands_match_the_textbook_formula():
    x, y = sample(50)
    values, mean, sd = Fit(ADDITIVE, x, y, H).component(1)
    t = np.r_[values, x[:, 1]]
    K = np.exp(-((np.subtract.outer(t, t) / H[3]) ** 2))
    centre = np.c_[np.eye(200), np.full((200, 50), -1 / 50)]
    inverse = np.linalg.inv(additive_cov(x, x, H) + H[0] ** 2 * np.eye(50))
    cross = centre @ K[:, 200:]
    assert_allclose(mean, cross @ inverse @ y, atol=1e-4)
    assert_allclose(sd**2, np.diag(centre @ K @ centre.T - cross @ inverse @ cross.T), atol=1e-5)


def test_results_come_back_in_the_users_units():
    x, y = sample(30)
    plain = Fit(ADDITIVE, x, y, H)
    scaled = Fit(ADDITIVE, 50 * x, 7 * y + 2, H, Scaling(np.zeros(2), np.full(2, 50.0), 2, 7))
    assert_allclose(scaled.hypers, H * [7, 7, 50, 50])
    assert_allclose(scaled.log_prob, plain.log_prob - 30 * np.log(7))
    assert_allclose(scaled.predict(50 * x), 7 * plain.predict(x) + 2)


@pytest.mark.parametrize("covf", [additive_cov, non_additive_cov])
@pytest.mark.parametrize("seed", range(95, 100))  # at 97, all ones beats every other start
def test_several_starts_never_end_below_all_ones(covf, seed):
    x, y = sample(15, 4, interaction=1, seed=seed)
    from_ones = gp_log_prob(x, y, covf, gp_find_hypers(x, y, covf, np.ones(6)))
    assert gp_log_prob(x, y, covf, best_hypers(x, y, covf)) >= from_ones
