"""The sum of terms, against textbook algebra and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import LinAlgError, block_diag
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from gp_report.gaussian import Gaussian, pack
from gp_report.own_table.inference.timelines import along, grouped
from gp_report.own_table.model import model as model_module
from gp_report.own_table.model import noise as noise_module
from gp_report.own_table.model import posterior
from gp_report.own_table.model.axes import Category, Number
from gp_report.own_table.model.gaps import Gaps
from gp_report.own_table.model.likelihoods import Bernoulli, Likelihood, Poisson
from gp_report.own_table.model.model import Data, Model
from gp_report.own_table.model.noise import Layout, Noise
from gp_report.own_table.model.terms import interaction, stacked
from references import sample

ONES = np.ones(60)


@pytest.fixture(autouse=True)
def exact(monkeypatch):
    """Keep even the negligible features."""
    monkeypatch.setattr(posterior, "NEGLIGIBLE", 0)


def additive(x, y, likelihood=None, sizes=None):
    ones = np.ones(len(y))
    data = Data(Gaps([Number(v, ones) for v in x.T], x, ones), y, ones if sizes is None else sizes)
    return Model.additive(data, likelihood or Likelihood(), Noise(Layout(ones), ones))


def fitted(noise=None):
    x, y = sample(60, 3, interaction=1)
    x[:, 1] = np.floor(4 * x[:, 1])
    axes = [Number(x[:, 0], ONES), Category(x[:, 1], ONES), Number(x[:, 2], ONES)]
    model = Model.additive(
        Data(Gaps(axes, x, ONES), y, ONES), Likelihood(), noise or Noise(Layout(ONES), ONES)
    )
    return x, y, model.plus([interaction((0, 2), axes), interaction((0, 1), axes)])


def features(model):
    """Each with a standard normal coefficient."""
    F = stacked(model.terms, model.design.tables(np.arange(len(model.data.y))))
    return model.scale * F.T * np.sqrt(model.posterior.variances)


@pytest.mark.parametrize("kind", ["even", "uneven", "grouped", "serial", "serial in groups"])
def test_it_is_the_gaussian_process_that_it_claims_to_be(kind):
    rng = np.random.default_rng(0)
    groups, times = rng.integers(7, size=60), rng.integers(25, size=60).astype(float)
    same, sds = groups == groups[:, None], ONES if kind == "even" else rng.uniform(0.5, 2, 60)
    lags = np.abs(times - times[:, None])
    step = np.median(np.concatenate([np.diff(np.unique(times[groups == g])) for g in range(7)]))
    layout, shared, alike = {
        "grouped": (grouped(ONES, groups, None), 0.6, same),
        "serial": (along(ONES, times), 0.6, 0.7**lags),
        "serial in groups": (grouped(ONES, groups, times), 0.6, same * 0.7 ** (lags / step)),
    }.get(kind, (Layout(ONES), 0, 0))
    x, y, model = fitted(Noise(layout, sds, shared, 0.7))
    K, centred = features(model) @ features(model).T, y - model.centre
    C = K + np.outer(model.sds, model.sds) * (shared * alike + (1 - shared) * np.eye(60))
    log_prob = model.posterior.log_prob + model.design.log_jacobian - 60 * np.log(model.scale)
    assert log_prob == pytest.approx(multivariate_normal(cov=C).logpdf(centred), abs=1e-5)
    assert_allclose(model.predict(x), model.centre + K @ np.linalg.solve(C, centred), atol=1e-6)
    assert_allclose(model.sd(x) ** 2, np.diag(K - K @ np.linalg.solve(C, K)), atol=1e-6)


def test_left_out_means_match_refitting():
    _, y, model = fitted()
    inverse = np.linalg.inv(features(model) @ features(model).T + model.noise_sd**2 * np.eye(60))
    expected = y - inverse @ (y - y.mean()) / inverse.diagonal()
    assert_allclose(model.left_out(np.arange(60)), expected, atol=1e-6)


def test_slopes_match_finite_differences():
    *_, model = fitted()
    ends = np.cumsum([1, *(len(term.hyperpriors) for term in model.terms)])

    def at(hypers):
        own = np.split(hypers, ends)[1:-1]
        parts = [term.variances(h) for term, h in zip(model.terms, own, strict=True)]
        variances, slopes = zip(*parts, strict=True)
        found = posterior.Posterior(model.gram, 60, np.concatenate(variances), np.exp(hypers[0]))
        return found, block_diag(*slopes)

    start, steps = model.optimum.hypers + 0.3, 1e-4 * np.eye(ends[-1])
    expected = [(at(start + s)[0].log_prob - at(start - s)[0].log_prob) / 2e-4 for s in steps]
    here, J = at(start)
    gradient, curvature = here.slopes(J)
    assert_allclose(gradient, expected, atol=1e-4)
    assert np.linalg.eigvalsh(curvature).min() > -1e-9


def test_the_search_ends_on_one_peak_from_different_starts():
    *_, model = fitted()
    again = replace(model, start=model.start + 1)
    assert again.optimum.log_prob == pytest.approx(model.optimum.log_prob, abs=0.5)


def test_blocks_of_rows_change_nothing(monkeypatch):
    def gram():
        return fitted(Noise(grouped(ONES, np.arange(60) % 9, None), ONES, 0.5))[2].gram

    whole = gram()
    monkeypatch.setattr(noise_module, "BLOCK", 16)
    assert_allclose(gram(), whole, atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_modes_are_centred_and_orthonormal(seed):
    rng, ones = np.random.default_rng(seed), np.ones(80)
    column = [rng.random(80), rng.lognormal(0, 2, 80), rng.poisson(2, 80) * 1e6][seed % 3]
    for kind, values in (Number, column), (Category, column.round()):
        axis = kind(values, ones)
        for rows in axis.modes, axis.rank_modes:
            modes = np.vstack([ones, axis.features(values)[rows]])
            assert_allclose(modes @ modes.T / 80, np.eye(len(modes)), atol=1e-4)


def test_two_outcomes_are_a_logistic_regression():
    x, f = sample(500, noise=0)
    y = 1.0 * (np.random.default_rng(1).random(500) < expit(2 * f))
    model = additive(x, y, Bernoulli())
    theirs = LogisticRegression(tol=1e-9, max_iter=5000).fit(features(model), y)
    assert_allclose(model.predict(x), theirs.decision_function(features(model)), atol=0.03)


def test_counts_are_a_poisson_regression_with_their_dispersion(monkeypatch):
    monkeypatch.setattr(model_module, "STILL", 1e-4)
    (x, f), rng = sample(500, noise=0), np.random.default_rng(1)
    exposure = rng.uniform(1, 9, 500)
    rates = 3 * rng.poisson(np.exp(f) * exposure / 3) / exposure
    model = additive(x, rates, Poisson(), exposure)
    dispersion = model.posterior.noise / model.unit_noise
    assert dispersion == pytest.approx(3, rel=0.2)
    theirs = PoissonRegressor(alpha=dispersion / exposure.sum(), tol=1e-10, max_iter=5000)
    theirs.fit(features(model), rates, sample_weight=exposure)
    assert_allclose(model.predict(x), np.log(theirs.predict(features(model))), atol=1e-3)


def test_a_kink_is_drawn_sharply():
    x = sample(1000, 1)[0]
    truth = np.abs(x[:, 0] - 0.5) + (x[:, 0] > 0.8) * (x[:, 0] - 0.8) * -3
    model = additive(x, truth + np.random.default_rng(1).normal(0, 0.01, 1000))
    assert np.std(model.predict(x) - truth) < 0.004


def test_a_rough_part_follows_fine_wiggles_beside_a_broad_wave():
    x, rng = sample(2000, 1)[0], np.random.default_rng(1)
    orders = np.arange(1, 40)
    wiggles = np.sin(np.pi / 2 * (x + 0.5) * orders) @ (rng.normal(size=39) / orders) / 20
    model = additive(x, 10 * np.sin(3 * x[:, 0]) + wiggles + rng.normal(0, 0.02, 2000))
    curve = model.terms[1]
    variances = curve.variances(model.hypers_of(curve))[0]
    assert variances[20] / variances[40] == pytest.approx(4, rel=0.05)  # as the square of frequency
    assert 1 / 2 < model.scale * variances[20] ** 0.5 * 20 * 20 < 2  # as the wiggles were drawn


@pytest.mark.parametrize("part", [1, 2], ids=["rough", "smooth"])
def test_a_parts_hyperparameter_is_about_its_variance(part):
    """The page quotes their roots as standard deviations. The sines lack the broadest waves."""
    curve = additive(*sample(60, 1)).terms[1]
    hypers = np.log([1e-9, 1e-9, 1e-9, 0.1])
    hypers[part] = 0
    assert curve.variances(hypers)[0][1:].sum() / 2 == pytest.approx(1, abs=0.25)


def test_a_prior_holds_a_length_scale_that_few_rows_cannot_settle():
    lengths = []
    for seed in range(10):
        model = additive(*sample(15, 2, noise=1, seed=seed))
        lengths += [np.exp(model.hypers_of(curve)[3]) for curve in model.terms[1:]]
    assert min(lengths) > 0.12 and max(lengths) < 0.6


def test_a_long_tail_is_drawn_in():
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 2, (300, 1))
    truth = np.sin(np.log1p(3 * x[:, 0]) * 2)
    assert np.std(additive(x, truth + rng.normal(0, 0.1, 300)).predict(x) - truth) < 0.05


def test_a_failed_factorisation_is_an_error():
    indefinite = np.array([[1.0, 2], [2, 1]])
    with pytest.raises(LinAlgError, match="not positive definite"):
        posterior.cholesky(indefinite.copy())
    with pytest.raises(LinAlgError, match="not positive definite"):
        Gaussian(pack(indefinite), np.ones(2))
