"""Each point of the map is the highest over sigma and eta, and agrees with the tables."""

import numpy as np
import pytest
from scipy.linalg import LinAlgError
from scipy.optimize import minimize

from gp_helpers import FLOOR, additive_cov, gp_find_hypers, gp_log_prob, gp_predict
from gp_report.assignment import Landscape
from gp_report.assignment.article.profile import features, maximise
from references import sample


@pytest.fixture(scope="module")
def landscape(experiments):
    return Landscape(experiments[0])


def best_of_several_starts(x, y, rhos):
    """By the helper and SciPy alone. Past these etas, a whole matrix is lost in rounding."""

    def loss(logs):
        try:
            return -gp_log_prob(x, y, additive_cov, np.r_[np.exp(logs), rhos])
        except LinAlgError:
            return 1e9

    bounds, options = np.log([[FLOOR, 100], [FLOOR, 1e4]]), {"xatol": 0.02, "fatol": 0.005}
    return -min(
        minimize(loss, np.log([0.4, eta]), method="Nelder-Mead", bounds=bounds, options=options).fun
        for eta in (0.3, 30, 3000)
    )


def test_no_search_beats_a_point_of_the_map(landscape):
    x, y = landscape.data.x_train, landscape.data.y_train
    # The far corners and the middle band each have two peaks along eta.
    for k, i in (2, 20), (3, 18), (1, 15), (10, 6), (11, 10), (20, 0), (20, 20), (0, 0):
        point = landscape.points[k][i]
        found = best_of_several_starts(x, y, point.hypers[2:])
        assert point.log_prob == pytest.approx(found, abs=0.05)


@pytest.mark.filterwarnings("ignore:y_train")
@pytest.mark.parametrize(("noise", "level"), [(0, 0), (0.3, 25), (3, -8)])
def test_nor_on_few_cases_at_the_floor_or_far_from_zero(noise, level):
    x, y = sample(12, noise=noise)
    for rhos in (0.02, 0.5), (0.4, 0.4), (3, 9):
        F = np.hstack([features(column, rho, 0, 1) for column, rho in zip(x.T, rhos, strict=True)])
        best = maximise(F, y + level)
        at_best = gp_log_prob(x, y + level, additive_cov, [best.sigma, best.eta, *rhos])
        assert best.log_prob == pytest.approx(at_best, abs=0.01)
        assert best.log_prob > best_of_several_starts(x, y + level, rhos) - 0.05
        assert min(best.sigma, best.eta) > 0.999 * FLOOR


def test_each_point_shows_the_helpers_numbers(landscape):
    data = landscape.data
    x, y = data.x_train, data.y_train
    diagonal = np.linspace(x.min(0), x.max(0), 41)
    for point in [p for row in landscape.points for p in row if p.hypers[1] < 1e4][::9]:
        hypers = point.hypers
        errors = data.y_test - gp_predict(x, y, data.x_test, additive_cov, hypers)
        assert point.log_prob == pytest.approx(gp_log_prob(x, y, additive_cov, hypers), abs=0.001)
        assert point.mse == pytest.approx(np.mean(errors**2), rel=1e-4)
        assert point.curves.sum(0) == pytest.approx(
            gp_predict(x, y, diagonal, additive_cov, hypers), abs=0.001
        )


def test_the_highest_eta_holds_in_extended_precision(landscape):
    point = max((p for row in landscape.points for p in row), key=lambda p: p.hypers[1])
    if np.finfo(np.longdouble).precision < 18:
        pytest.skip("this machine has no extended precision")
    sigma, eta, *rhos = point.hypers.astype(np.longdouble)
    x, y = (np.longdouble(v) for v in (landscape.data.x_train, landscape.data.y_train))
    K = np.exp(-(((x[:, None] - x) / rhos) ** 2)).sum(2)
    C, log_prob = 100 + eta**2 * K + sigma**2 * np.eye(len(y)), 0
    while len(y):  # each case, given those before it
        log_prob -= (np.log(2 * np.pi * C[0, 0]) + y[0] ** 2 / C[0, 0]) / 2
        gains = C[1:, 0] / C[0, 0]
        y, C = y[1:] - gains * y[0], C[1:, 1:] - np.outer(gains, C[0, 1:])
    assert eta > 1e6 and point.log_prob == pytest.approx(float(log_prob), abs=0.2)


def test_both_tables_peaks_are_points_of_the_map(landscape):
    fit = landscape.best
    stuck = gp_find_hypers(fit.x, fit.y, additive_cov, [1, 1, 1, 1])
    for hypers in fit.hypers, stuck:
        i, k = (np.abs(landscape.rhos[j] - hypers[2 + j]).argmin() for j in (0, 1))
        assert landscape.points[k][i].hypers == pytest.approx(hypers, rel=0.002)
        assert landscape.points[k][i].log_prob == pytest.approx(fit.at(hypers).log_prob, abs=0.001)

    drop = fit.log_prob - fit.at(stuck).log_prob
    assert drop > 50 and f"stops {drop:.0f} nats below" in repr(landscape.reading())
    assert landscape.paths[0][1][[0, -1]] == pytest.approx(np.array([[1, 1], stuck[2:]]), rel=0.02)
    brightest = landscape.picture().panels[0].collections[0].get_paths()[0].vertices
    assert (brightest.min(0) < fit.hypers[2:]).all() and (fit.hypers[2:] < brightest.max(0)).all()
    assert np.ptp(np.log(brightest[:, 0])) > np.ptp(np.log(brightest[:, 1]))  # x2's is the surer
