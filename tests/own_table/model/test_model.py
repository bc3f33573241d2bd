"""The sum of terms and the joint GPs, against textbook algebra and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag, toeplitz
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import LogisticRegression

from gp_report.own_table.model import design as design_module
from gp_report.own_table.model import joint, posterior
from gp_report.own_table.model.axes import Category, Number
from gp_report.own_table.model.design import Design, stacked
from gp_report.own_table.model.model import Model
from gp_report.own_table.model.terms import interaction
from recipes import outcomes
from references import sample


@pytest.fixture
def exact(monkeypatch):
    """Keep even the negligible features."""
    monkeypatch.setattr(posterior, "NEGLIGIBLE", 0)


def fitted(n=60, **options):
    x, y = sample(n, 3, interaction=1)
    x[:, 1] = np.floor(4 * x[:, 1])
    axes = [Number(x[:, 0]), Category(x[:, 1]), Number(x[:, 2])]
    model = Model.additive(Design(axes, y, **options))
    return x, y, model.plus([interaction((0, 2), axes), interaction((0, 1), axes)])


def prior(model):
    F = stacked(model.terms, model.design.of_inputs(slice(None)))
    return model.scale**2 * (F.T * model.posterior.variances) @ F


@pytest.mark.parametrize("kind", ["independent", "serial", "grouped"])
def test_it_is_the_gaussian_process_that_it_claims_to_be(kind, exact):
    groups = np.repeat(np.arange(12), [2, 8] * 6)
    options, correlations = {
        "independent": ({}, np.eye(60)),
        "serial": ({"correlation": 0.6}, toeplitz(0.6 ** np.arange(60))),
        "grouped": (
            {"correlation": 0.6, "groups": groups},
            0.4 * np.eye(60) + 0.6 * (groups == groups[:, None]),
        ),
    }[kind]
    x, y, model = fitted(**options)
    K = prior(model)
    C = K + model.noise_sd**2 * correlations
    log_prob = model.log_prob - model.score + model.posterior.log_prob
    assert log_prob == pytest.approx(multivariate_normal(cov=C).logpdf(y - y.mean()), abs=1e-5)
    assert_allclose(model.predict(x), y.mean() + K @ np.linalg.solve(C, y - y.mean()), atol=1e-6)
    assert_allclose(model.sd(x) ** 2, np.diag(K - K @ np.linalg.solve(C, K)), atol=1e-6)


def test_left_out_means_match_refitting(exact):
    _, y, model = fitted()
    inverse = np.linalg.inv(prior(model) + model.noise_sd**2 * np.eye(60))
    expected = y - inverse @ (y - y.mean()) / inverse.diagonal()
    assert_allclose(model.left_out(np.arange(60)), expected, atol=1e-6)


def test_slopes_match_finite_differences(exact):
    *_, model = fitted()

    def at(hypers):
        moved = replace(model, hypers=hypers)
        parts = [term.variances(moved.hypers_of(term)) for term in model.terms]
        variances, slopes = zip(*parts, strict=True)
        found = posterior.Posterior(model.gram, 60, np.concatenate(variances), np.exp(hypers[0]))
        return found, block_diag(*slopes)

    start, steps = model.hypers + 0.3, 1e-4 * np.eye(len(model.hypers))
    expected = [(at(start + s)[0].log_prob - at(start - s)[0].log_prob) / 2e-4 for s in steps]
    here, J = at(start)
    gradient, curvature = here.slopes(J)
    assert_allclose(gradient, expected, atol=1e-4)
    assert np.linalg.eigvalsh(curvature).min() > -1e-9


def test_blocks_of_rows_change_nothing(monkeypatch):
    options = {"groups": np.arange(60) // 7, "correlation": 0.5}
    whole = fitted(**options)[2]
    monkeypatch.setattr(design_module, "BLOCK", 16)
    assert_allclose(fitted(**options)[2].gram, whole.gram, atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_modes_are_centred_and_orthonormal(seed):
    rng = np.random.default_rng(seed)
    column = [rng.random(80), rng.lognormal(0, 2, 80), rng.poisson(2, 80) * 1e6][seed % 3]
    for axis in Number(column), Category(column.round()):
        values = column if isinstance(axis, Number) else column.round()
        modes = np.vstack([np.ones(80), axis.features(values)[1]])
        assert_allclose(modes @ modes.T / 80, np.eye(len(modes)), atol=1e-4)


def test_a_zero_one_response_is_a_logistic_regression(exact):
    x, y = outcomes(0)
    model = Model.additive(Design([Number(v) for v in x.to_numpy().T], y.to_numpy(float)), True)
    F = stacked(model.terms, model.design.of_inputs(slice(None))).T
    F *= model.scale * np.sqrt(model.posterior.variances)
    theirs = LogisticRegression(fit_intercept=False, tol=1e-9, max_iter=5000).fit(F, y)
    assert_allclose(model.predict(x.to_numpy()), theirs.decision_function(F), atol=0.02)


@pytest.mark.parametrize("centres", [1000, 70])
def test_the_joint_gp_agrees_with_scikit_learn(centres, monkeypatch):
    monkeypatch.setattr(joint, "CENTRES", centres)
    monkeypatch.setattr(joint, "_most_probable", lambda *_: np.array([0.1, 1, 0.5, 2]))
    (x, y), x_test = sample(80, interaction=1), 0.1 + 0.8 * sample(9, seed=1)[0]
    ours = joint.JointGP(
        joint.KERNELS["Matérn"], Model.additive(Design([*map(Number, x.T)], y)), x, y
    )
    scales = np.sqrt(3 / np.array([0.5, 2])) * np.ptp(x, axis=0) / 2
    theirs = GaussianProcessRegressor(Matern(scales), alpha=0.1, optimizer=None, normalize_y=True)
    tolerance = 1e-5 if centres > 80 else 0.03
    assert_allclose(ours.predict(x_test), theirs.fit(x, y).predict(x_test), atol=tolerance)
    assert ours.left_out[0] == pytest.approx(theirs.fit(x[1:], y[1:]).predict(x[:1])[0], abs=0.03)


@pytest.mark.parametrize("name", joint.KERNELS)
def test_each_joint_gp_learns_which_input_matters(name):
    x, y = sample(150, 2, noise=0.1)
    x = np.c_[x, sample(150, 1, seed=1)[0]]
    ours = joint.JointGP(joint.KERNELS[name], Model.additive(Design([*map(Number, x.T)], y)), x, y)
    assert np.std(y - ours.left_out) < 0.16
    assert name == "smooth" or ours.stretches[2] < ours.stretches[:2].min() / 3
