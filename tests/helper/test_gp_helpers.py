"""The three functions give the right numbers."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import check_grad

import gp_helpers
from gp_helpers import (
    _log_prob_and_gradient,
    additive_cov,
    gp_find_hypers,
    gp_log_prob,
    gp_posterior,
    gp_predict,
    non_additive_cov,
)
from gp_report import accelerated
from gp_report.assignment.article.datasets import ETHANOL
from references import sample, sklearn_gp

COVS = {"additive": additive_cov, "non_additive": non_additive_cov}
both = pytest.mark.parametrize("name", COVS)


def plain_additive(a, b, h):
    return 100 + h[1] ** 2 * np.sum(np.exp(-(((a - b) / h[2:]) ** 2)))


def plain_non_additive(a, b, h):
    return 100 + h[1] ** 2 * np.exp(-np.sum(((a - b) / h[2:]) ** 2))


PLAIN = {"additive": plain_additive, "non_additive": plain_non_additive}


def problem(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(1, 40), rng.integers(1, 5)
    return *sample(n, p, 1, seed=seed), rng.random((7, p)), rng.uniform(0.1, 2, p + 2)


@both
def test_agrees_with_r(name, root):
    r = json.loads((root / "tests/expected/ethanol_nlm.json").read_text())
    table = np.loadtxt(ETHANOL, delimiter=",", skiprows=1)
    x, y, covf, start = table[:, :2], table[:, 2], COVS[name], r["start"]
    assert gp_log_prob(x, y, covf, start) == pytest.approx(r[name]["log_prob_at_start"], abs=1e-8)
    means = gp_predict(x, y, r["x_test"], covf, start)
    assert_allclose(means, r[name]["mean_at_start"], rtol=0, atol=1e-8)
    found = gp_find_hypers(x, y, covf, start)
    assert gp_log_prob(x, y, covf, found) >= r[name]["found_log_prob"] - 0.01


@both
@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_scikit_learn_and_with_a_plain_function(name, seed):
    x, y, x_test, hypers = problem(seed)
    theirs = sklearn_gp(name == "additive", hypers).fit(x, y)
    for covf in COVS[name], PLAIN[name]:
        assert_allclose(gp_log_prob(x, y, covf, hypers), theirs.log_marginal_likelihood_value_)
        assert_allclose(gp_predict(x, y, x_test, covf, hypers), theirs.predict(x_test), atol=1e-8)


@both
@pytest.mark.parametrize("seed", range(8))
def test_gradient_matches_finite_differences(name, seed):
    x, y, _, hypers = problem(seed)
    covf, steps = COVS[name], 1e-5 * np.eye(len(hypers))
    expected = [
        (gp_log_prob(x, y, covf, hypers + s) - gp_log_prob(x, y, covf, hypers - s)) / 2e-5
        for s in steps
    ]
    assert_allclose(_log_prob_and_gradient(x, y, covf, hypers)[1], expected, rtol=1e-4, atol=1e-4)
    plain = _log_prob_and_gradient(x, y, PLAIN[name], hypers)[1]
    assert_allclose(plain, expected, rtol=1e-3, atol=1e-3)


@both
def test_covariance_of_two_vectors_has_the_constant_and_no_noise(name):
    a, b, hypers = np.array([0.1, 0.5, 2]), np.array([0.4, 0.5, 1]), np.array([9, 2, 0.3, 1, 4])
    for other in a, b:
        assert COVS[name](a, other, hypers) == pytest.approx(PLAIN[name](a, other, hypers))


@both
@pytest.mark.parametrize("seed", range(5))
def test_order_of_rows_and_columns_does_not_matter(name, seed):
    x, y, x_test, h = problem(seed)
    rows, covf = np.random.default_rng(seed).permutation(len(y)), COVS[name]
    shuffled, mirrored = (x[rows, ::-1], y[rows]), np.r_[h[:2], h[:1:-1]]
    assert_allclose(gp_log_prob(*shuffled, covf, mirrored), gp_log_prob(x, y, covf, h))
    means = gp_predict(*shuffled, x_test[:, ::-1], covf, mirrored)
    assert_allclose(means, gp_predict(x, y, x_test, covf, h), atol=1e-9)


@both
def test_plain_function_finds_the_same_peak(name):
    x, y = sample(25, interaction=1)
    peaks = [gp_find_hypers(x, y, f, [0.3, 1, 0.4, 0.4]) for f in (COVS[name], PLAIN[name])]
    assert_allclose(*peaks, rtol=0.01)


@pytest.mark.parametrize(
    ("covf", "start"),
    [
        (lambda a, b, h: 1 + a @ b, [1]),
        (lambda a, b, h: h[1] ** 2 * np.exp(-np.abs(a - b).sum() / h[2]), [1, 1, 1]),
    ],
)
def test_plain_function_may_have_any_number_of_hyperparameters(covf, start):
    x, y = sample(20)
    found = gp_find_hypers(x, y, covf, start)
    best = gp_log_prob(x, y, covf, found)
    for change in np.r_[np.eye(len(start)), -np.eye(len(start))]:
        assert gp_log_prob(x, y, covf, np.maximum(found * 1.05**change, 0.01)) <= best + 1e-4


def test_the_optimiser_is_given_the_slope_of_its_own_loss(monkeypatch):
    def check(loss, z, **_):
        errors.append(check_grad(lambda z: loss(z)[0], lambda z: loss(z)[1], z, epsilon=1e-6))

    errors = []
    monkeypatch.setattr(gp_helpers, "minimize", check)
    gp_find_hypers(*sample(20), additive_cov, [0.5, 2, 0.3, 0.7])
    assert 0 < max(errors) < 1e-3


def test_search_begins_at_the_values_passed():
    seen = []

    def covf(a, b, h):
        seen.append(h)
        return plain_additive(a, b, h)

    gp_find_hypers(*sample(5), covf, [0.5, 2, 0.3, 0.7])
    assert_allclose(seen[0], [0.5, 2, 0.3, 0.7])


def test_the_file_works_alone(root, tmp_path):
    shutil.copy(root / "gp_helpers.py", tmp_path)
    program = """
import sys
sys.modules.update(dict.fromkeys(["gp_report", "pandas", "matplotlib"]))
import gp_helpers as g
print(g.__file__, g.gp_log_prob([0, 1], [0, 1], g.additive_cov, [1, 1, 1]))
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert tmp_path.name in output


@pytest.mark.parametrize("covf", [additive_cov, non_additive_cov])
@pytest.mark.parametrize("form", [lambda c: c, lambda c: lambda *a: c(*a), accelerated])
def test_the_posterior_agrees_with_scikit_learn(covf, form):
    (x, y), hypers = sample(40), np.array([0.3, 1.2, 0.4, 0.7])
    x_test = np.vstack([3 * sample(9, seed=1)[0] - 1, x[:2]])
    theirs = sklearn_gp(covf is additive_cov, hypers).fit(x, y).predict(x_test, return_cov=True)
    mean, covariance = gp_posterior(x, y, x_test, form(covf), hypers)
    assert mean == pytest.approx(theirs[0], abs=1e-8)
    assert covariance + 0.3**2 * np.eye(11) == pytest.approx(theirs[1], abs=1e-8)
