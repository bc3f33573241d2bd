"""The low-rank route is the same model as the dense one."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import accelerated, combined_cov
from gp_report.assignment.accelerated.basis import basis_at
from gp_report.assignment.accelerated.dense import DensePosterior, packed_squares
from gp_report.assignment.accelerated.low_rank import LowRankPosterior
from references import sample

COVS = additive_cov, non_additive_cov, combined_cov


def dense_posterior(x, y, covf, hypers):
    return DensePosterior(accelerated(covf).terms(x.shape[1]), x, y, packed_squares(x), hypers)


def wild_problem(seed):
    """Awkward designs, at hyperparameters from one end of the sliders to the other."""
    rng = np.random.default_rng(seed)
    n, p, covf = rng.choice([300, 700]), rng.choice([1, 2, 2, 3]), COVS[seed % 3]
    x, y = sample(n, p, rng.integers(2), rng.choice([0, 0.02, 0.3]), seed)
    design = rng.integers(4)
    if design == 1:
        x = rng.normal(size=x.shape) / 5 + 1e6
    elif design == 2:
        x[:, -1] = x[:, 0] + 0.1 * x[:, -1]
    elif design == 3:
        x[:, 0] = (3 * x[:, 0]).round() / 3
    hypers = 10 ** rng.uniform(-1.3, 1.5, 2 * p + 3 if covf is combined_cov else p + 2)
    hypers[:2] = max(0.01, 10 ** rng.uniform(-2.7, 0.5)), 10 ** rng.uniform(-2, 2.3)
    x_test = x.min(0) + np.r_[rng.random((50, p)), rng.uniform(-2, 3, (50, p))]
    return x, y + rng.choice([0, 20]), x_test, covf, hypers


@pytest.mark.parametrize("seed", range(150))
def test_within_the_stated_bounds(seed):
    x, y, x_test, covf, hypers = wild_problem(seed)
    fast, dense = accelerated(covf), dense_posterior(x, y, covf, hypers)
    assert gp_log_prob(x, y, fast, hypers) == pytest.approx(dense.log_prob, rel=1e-6, abs=1e-4)
    means = gp_predict(x, y, x_test, fast, hypers)
    assert_allclose(means, dense.predict(x_test), rtol=0, atol=1e-6 * y.std())


@pytest.mark.parametrize("covf", COVS)
@pytest.mark.parametrize("n", [30, 31])  # packed storage differs for odd and even sizes
def test_the_dense_route_is_the_helpers_model(covf, n):
    def by_pairs(a, b, h):
        if covf is not combined_cov:
            return covf(a, b, h)
        return additive_cov(a, b, h[:4]) + non_additive_cov(a, b, h[[0, 4, 5, 6]]) - 100

    x, y = sample(n, interaction=1)
    hypers = np.array([0.3, 1.2, 0.4, 0.7, 0.5, 0.9, 0.6])[: 7 if covf is combined_cov else 4]
    dense = dense_posterior(x, y, covf, hypers)
    assert_allclose(dense.log_prob, gp_log_prob(x, y, by_pairs, hypers))
    assert_allclose(dense.predict(x / 2), gp_predict(x, y, x / 2, by_pairs, hypers), atol=1e-9)
    assert_allclose(accelerated(covf)(x[0], x[1], hypers), by_pairs(x[0], x[1], hypers))


@pytest.mark.parametrize("covf", [*COVS, accelerated(additive_cov), accelerated(non_additive_cov)])
def test_a_covariance_survives_pickling(covf):
    cases, hypers = sample(20), np.full(7 if covf is combined_cov else 4, 0.5)
    copy = pickle.loads(pickle.dumps(covf))
    assert gp_log_prob(*cases, copy, hypers) == gp_log_prob(*cases, covf, hypers)


@pytest.mark.parametrize(
    ("hypers", "message"), [([1, 1, 1], "3 values; 2 inputs need 4"), ([1, 1, 0, 1], "rho")]
)
@pytest.mark.parametrize("function", [gp_log_prob, gp_find_hypers])
def test_hyperparameters_are_checked(function, hypers, message):
    with pytest.raises(ValueError, match=f"{message}|below 0.01"):
        function(*sample(20), accelerated(additive_cov), hypers)


def test_most_of_those_problems_do_take_the_low_rank_route():
    problems = map(wild_problem, range(40))
    taken = [accelerated(covf).given(x, y)(hypers) for x, y, _, covf, hypers in problems]
    assert sum(isinstance(posterior, LowRankPosterior) for posterior in taken) > 25


@pytest.mark.parametrize("level", [-20, -3, 0, 5, 9])
def test_features_reproduce_the_covariance(level):
    basis = basis_at(level)
    t = np.random.default_rng(0).uniform(-1, 1, 200) * basis.half_width
    F = basis(t, len(basis.strengths))
    assert_allclose(F.T @ F, np.exp(-(np.subtract.outer(t, t) ** 2)), rtol=0, atol=1e-13)


@pytest.mark.parametrize("covf", COVS)
def test_gradient_and_uncertainty_match_the_dense_route(covf):
    x, y = sample(900, interaction=1)
    hypers = np.array([0.3, 1.2, 0.4, 0.7, 0.5, 0.9, 0.6])[: 7 if covf is combined_cov else 4]
    low, dense = accelerated(covf).given(x, y)(hypers), dense_posterior(x, y, covf, hypers)
    assert isinstance(low, LowRankPosterior)
    assert_allclose(low.gradient, dense.gradient, rtol=1e-5)
    for method, arguments in {
        "term_mean": (-1, x[:20]),
        "term_covariance": (0, x[:20]),
    }.items():
        answers = (getattr(route, method)(*arguments) for route in (low, dense))
        assert_allclose(*answers, rtol=1e-5, atol=1e-7, err_msg=method)


@pytest.mark.parametrize("covf", COVS[:2])
def test_search_reaches_the_same_peak(covf):
    x, y = sample(500, interaction=0.5)
    peaks = (gp_find_hypers(x, y, f, np.ones(4)) for f in (covf, accelerated(covf)))
    assert_allclose(*peaks, rtol=0.01)


@pytest.mark.parametrize(
    ("n", "p", "hypers"),
    [(50, 2, [0.3, 1, 1, 1]), (600, 2, [0.3, 1, 0.01, 0.01]), (600, 5, [0.3, 1] + [0.4] * 5)],
)
def test_turns_dense_where_that_is_quicker(n, p, hypers):
    routes = accelerated(non_additive_cov).given(*sample(n, p))
    assert isinstance(routes(np.array(hypers)), DensePosterior)


def test_a_hundred_thousand_cases_take_little_memory():
    x, y = sample(100_000, interaction=1)
    x_test, truth = sample(200, interaction=1, noise=0, seed=1)
    tracemalloc.start()
    means = gp_predict(x, y, x_test, accelerated(non_additive_cov), [0.3, 1.5, 0.5, 0.6])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert np.std(means - truth) < 0.01


@pytest.mark.parametrize("function", [gp_log_prob, gp_find_hypers])
def test_refuses_when_neither_route_fits(function):
    with pytest.raises(MemoryError, match="30,000 cases would take.*too many inputs"):
        function(*sample(30_000, 8), accelerated(non_additive_cov), [0.3, 1] + [0.3] * 8)


def test_a_plain_function_cannot_be_accelerated():
    with pytest.raises(ValueError, match="additive_cov"):
        accelerated(lambda a, b, h: 1.0)
