"""The joint GPs, and how the blend weighs them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from gp_report import compare
from gp_report.own_table.model import joint
from gp_report.own_table.model.blend import Member, stacking_weights
from references import sample


def joint_gp(name, x, y):
    """It, and its training cases in its own order."""
    model = compare(x, y).study.additive.model
    return joint.JointGP(joint.KERNELS[name], model, np.arange(len(y))), model.data.x, model.data.y


def test_the_joint_gp_agrees_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(joint, "_most_probable", lambda *_: np.array([0.1, 0, 0.5, 2]))
    ours, x, y = joint_gp("Matérn", *sample(80, interaction=1))
    x_test, centre = 0.1 + 0.8 * sample(9, seed=1)[0], ours.model.centre
    scales = np.sqrt(1.5 / np.array([0.5, 2])) * np.ptp(x, axis=0) / 2
    theirs = GaussianProcessRegressor(Matern(scales), alpha=0.1, optimizer=None)
    assert_allclose(ours.predict(x_test), centre + theirs.fit(x, y - centre).predict(x_test))
    left_out = centre + theirs.fit(x[1:], y[1:] - centre).predict(x[:1])[0]
    assert ours.left_out[0] == pytest.approx(left_out)


@pytest.mark.parametrize("name", joint.KERNELS)
def test_each_joint_gp_learns_which_input_matters(name):
    x, y = sample(150, 2, noise=0.1)
    ours, _, y = joint_gp(name, np.c_[x, sample(150, 1, seed=1)[0]], y)
    assert np.std(y - ours.left_out) < 0.16
    assert ours.stretches[2] < ours.stretches[:2].min() / 3


def ridge(x):
    return np.sin(4 * x.sum(1))


def box(x):
    return 1.0 * (x[:, :3] > 0.4).all(1)


@pytest.mark.parametrize(("shape", "name"), [(ridge, "Matérn joint GP"), (box, "rough joint GP")])
@pytest.mark.parametrize("rows_an_expert", [1000, 200])
def test_joint_gps_draw_what_no_sum_of_pairs_can(shape, name, rows_an_expert, monkeypatch):
    monkeypatch.setattr(joint, "EXPERT_ROWS", rows_an_expert)
    x, x_test = sample(500, 4)[0], sample(500, 4, seed=1)[0]
    result = compare(x, shape(x) + np.random.default_rng(2).normal(0, 0.05, 500))
    alone = np.var(result.chosen.main.predict(x_test) - shape(x_test))
    assert result.chosen.weights[name] > 0.4
    assert np.var(result.predict(x_test) - shape(x_test)) < 0.8 * alone


def test_many_rows_at_one_point_are_not_cut(monkeypatch):
    monkeypatch.setattr(joint, "EXPERT_ROWS", 20)
    x, noise = np.indices((2, 2)).reshape(2, -1).T.repeat(50, 0), sample(200)[1]
    assert_allclose(
        compare(x, 50 * x.prod(1) + noise).predict(x), 50 * x.prod(1) + noise.mean(), atol=0.4
    )


def test_stacking_finds_the_best_weights_that_sum_to_one():
    rng = np.random.default_rng(0)
    errors = rng.normal(size=(200, 1)) + rng.normal(size=(200, 3)) * [0.5, 0.8, 1]
    errors = np.c_[errors, 2 * errors[:, 0]]
    theirs = minimize(
        lambda w: np.mean((errors @ w) ** 2),
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
    )
    assert_allclose(stacking_weights(errors), theirs.x, atol=2e-3)


def test_picked_pairs_count_against_a_sums_left_out_errors():
    model = compare(*sample(100, 5, interaction=2)).study.findings.model
    member = Member(model, None, np.arange(100), np.arange(0))
    ratio = np.var(member.errors) / np.var(model.data.y - member.left_out)
    assert model.interactions
    assert ratio == pytest.approx(1 + 2 * np.log(10) * len(model.interactions) / 100)


def test_a_model_of_the_logarithm_predicts_the_mean_and_not_the_median():
    x, f = sample(3000, noise=0)
    y = np.exp(f + np.random.default_rng(1).normal(0, 0.8, 3000))
    result = compare(x, y, scale="log")
    assert np.median(result.predict(x) / np.exp(f)) == pytest.approx(np.exp(0.32), rel=0.06)


def test_a_logarithm_does_not_explode_far_beyond_the_data():
    x, noise = sample(200)[0], np.random.default_rng(1).normal(0, 0.1, 200)
    result = compare(x, np.exp(3 * x.sum(1) + noise))
    assert 400 < result.predict([[30, 1]])[0] < 1e5


def test_a_links_model_gains_the_pairs_that_it_needs():
    x, noise = sample(300)[0], np.random.default_rng(1).normal(0, 0.05, 300)
    main = compare(x, np.exp(3 * x.sum(1) + x.prod(1) + noise)).chosen.main
    assert main.likelihood.scale == "log" and [t.inputs for t in main.interactions] == [(0, 1)]


def test_an_interval_is_wider_where_the_members_disagree(monkeypatch):
    x = sample(200, 4)[0]
    chosen = compare(x, ridge(x) + np.random.default_rng(2).normal(0, 0.05, 200)).chosen
    means = chosen.predict(x)
    monkeypatch.setattr(chosen.blend, "predict_with_disagreement", lambda _: (means, 100))
    assert np.ptp(chosen.interval(x, 0.95), axis=1).min() > 20


def test_a_probability_is_averaged_over_the_uncertain_log_odds():
    x = sample(150, 1)[0]
    result = compare(x, np.random.default_rng(1).random(150) < expit(8 * x[:, 0] - 4))
    model, far = result.chosen.main, np.array([[1.5]])
    draws = np.random.default_rng(2).normal(model.predict(far), model.sd(far), 10_000)
    assert expit(model.predict(far)) > expit(draws).mean() + 0.02
    assert result.predict(far) == pytest.approx(expit(draws).mean(), abs=0.015)
