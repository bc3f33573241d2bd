"""Input that a textbook implementation gets wrong."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from references import sample

X, Y = sample(60)
H = np.array([0.3, 1, 0.4, 0.5])
both = pytest.mark.parametrize("covf", [additive_cov, non_additive_cov])


def fitted_error(x, y, covf, start):
    hypers = gp_find_hypers(x, y, covf, start)
    return np.std(y - gp_predict(x, y, x, covf, hypers))


@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, pd.DataFrame, np.int16, np.uint8, np.float32, np.asfortranarray]
)
def test_any_container_gives_the_same_result(form):
    x, y, hypers = (X * 20).round(), (Y * 3 + 12).round(), [1, 3, 8, 8]
    expected = gp_predict(x, y, x, additive_cov, hypers)
    assert_array_equal(gp_predict(form(x), form(y), form(x), additive_cov, hypers), expected)


def test_one_input_may_be_flat_and_y_may_be_a_column():
    expected = gp_predict(X[:, :1], Y, X[:5, :1], additive_cov, H[:3])
    assert_array_equal(gp_predict(X[:, 0], Y[:, None], X[:5, 0], additive_cov, H[:3]), expected)


def test_the_callers_arrays_never_change():
    arrays = x, y, hypers = X.copy(), Y.copy(), H.copy()
    gp_predict(x, y, x, additive_cov, gp_find_hypers(x, y, additive_cov, hypers))
    for array, original in zip(arrays, (X, Y, H), strict=True):
        assert_array_equal(array, original)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x_train": np.where(X > 0.9, np.nan, X)}, "x_train has NaN"),
        ({"y_train": np.r_[Y[1:], np.inf]}, r"y_train has NaN or infinity.*\[59\]"),
        ({"y_train": np.ma.masked_greater(Y, 1)}, "y_train has masked values"),
        ({"x_train": list(np.ma.masked_greater(X, 0.9))}, "x_train has masked values"),
        ({"x_test": np.ma.masked_greater(X, 0.9)}, "x_test has masked values"),
        ({"covf": lambda a, b, h: None}, "one number for two cases, but returned None"),
        ({"covf": lambda a, b, h: a * 0}, r"but returned array\(\[0., 0.\]\)"),
        ({"x_test": [[0, np.nan]]}, "x_test has NaN"),
        ({"x_train": X[:0], "y_train": []}, "x_train is empty"),
        ({"y_train": Y[1:]}, "y_train has shape.*60 rows"),
        ({"y_train": X}, "y_train has shape.*1 column"),
        ({"x_test": np.ones((2, 3))}, "x_test has 3 columns, but x_train has 2"),
        ({"x_test": [["a", "b"]]}, "x_test is not an array of numbers"),
        ({"hypers": H[:3]}, "hypers has 3 values; 2 inputs need 4"),
        ({"hypers": [0.3, -1, 1, 1]}, "hypers has -1.*negative"),
        ({"hypers": [0.3, 1, 0, 1]}, "hypers has a rho that is zero"),
        ({"hypers": [np.nan, 1, 1, 1]}, "hypers has NaN"),
        (
            {
                "x_train": pd.DataFrame(X, columns=["a", "b"]),
                "x_test": pd.DataFrame({"b": [0], "a": [1]}),
            },
            "x_test has the columns of x_train in another order",
        ),
    ],
)
def test_bad_arguments_are_named(change, message):
    arguments = {"x_train": X, "y_train": Y, "x_test": X, "covf": additive_cov, "hypers": H}
    with pytest.raises(ValueError, match=message):
        gp_predict(**arguments | change)


def test_a_masked_array_that_hides_nothing_is_taken():
    assert gp_log_prob(np.ma.array(X), Y, additive_cov, H) == gp_log_prob(X, Y, additive_cov, H)


def test_a_start_below_the_floor_is_refused():
    with pytest.raises(ValueError, match="initial_hypers has 0.005.*below 0.01"):
        gp_find_hypers(X, Y, additive_cov, [0.005, 1, 1, 1])


@both
@pytest.mark.parametrize("place", [0, 1, 2, 3, slice(None)])
def test_a_start_on_the_floor_moves(covf, place):
    start = H.copy()
    start[place] = 0.01
    assert gp_find_hypers(X, Y, covf, start).min() > 0.1


@both
@pytest.mark.parametrize(("scale", "offset"), [(500, 0), (3e7, 1.7e9)])
def test_wide_inputs_do_not_strand_the_search(covf, scale, offset):
    expected = gp_log_prob(X, Y, covf, gp_find_hypers(X, Y, covf, H))
    x = X * scale + offset
    assert gp_log_prob(x, Y, covf, gp_find_hypers(x, Y, covf, np.ones(4))) > expected - 0.01


@both
def test_a_large_offset_costs_no_precision(covf):
    x = (X * 1024).round() / 1024  # so that adding the offset is itself exact
    far = x + 2.0**40
    assert_allclose(gp_log_prob(far, Y, covf, H), gp_log_prob(x, Y, covf, H), rtol=1e-12)
    assert_allclose(gp_predict(far, Y, far, covf, H), gp_predict(x, Y, x, covf, H), atol=1e-10)


@both
@pytest.mark.parametrize("slope", [1e3, 1e5])
def test_search_steps_back_from_a_failed_factorisation(covf, slope):
    x = np.linspace(-1, 1, 60)
    assert fitted_error(x, slope * x, covf, [1, 1, 1]) < 1e-5 * slope


def test_no_jitter_hides_a_singular_matrix():
    with pytest.raises(ValueError, match="sigma is too small"):
        gp_log_prob([0, 0, 0], [1, 2, 3], additive_cov, [0, 0, 1])


@pytest.mark.parametrize(
    "covf", [lambda a, b, h: np.abs(a - b).sum(), lambda a, b, h: a[0], lambda a, b, h: np.nan]
)
@pytest.mark.parametrize("function", [gp_log_prob, gp_find_hypers])
def test_an_invalid_covariance_is_named_even_under_heavy_noise(covf, function):
    with pytest.raises(ValueError, match="not a valid covariance"):
        function(X, Y, covf, [50, 1])


@both
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.tile(X[:5], (4, 1)), Y[:20]),
        (X, np.full(60, 3.3)),
        (np.c_[X[:, 0], np.full(60, 0.1)], Y),
        (X[:1], Y[:1]),
        (X[:2], Y[:2]),
    ],
    ids=["repeated inputs", "constant y", "constant column", "one case", "two cases"],
)
def test_degenerate_data_get_a_finite_answer(covf, x, y):
    assert np.isfinite(fitted_error(x, y, covf, np.ones(4)))


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (X, Y + 1e4, "intercept's prior"),
        (X, Y * 1e-4, "y_train.*floor"),
        (X * 1e-4, Y, "x_train.*floor"),
    ],
)
def test_scales_that_the_model_cannot_describe_get_a_warning(x, y, cause):
    C = additive_cov(x, x, H) + H[0] ** 2 * np.eye(len(y))
    expected = -(y @ np.linalg.solve(C, y) + np.linalg.slogdet(2 * np.pi * C)[1]) / 2
    with pytest.warns(UserWarning, match=cause) as caught:
        assert gp_log_prob(x, y, additive_cov, H) == pytest.approx(expected)
    assert caught[0].filename == __file__


def test_a_million_test_rows_take_little_memory():
    x_test = np.random.default_rng(0).random((1_000_000, 2))
    tracemalloc.start()
    means = gp_predict(X, Y, x_test, non_additive_cov, H)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * x_test.nbytes  # the whole matrix would take 30 times
    assert_allclose(means[-3:], gp_predict(X, Y, x_test[-3:], non_additive_cov, H))


def test_too_many_cases_are_refused():
    with pytest.raises(ValueError, match=r"20,001 cases would take \d+ GB.*accelerated"):
        gp_log_prob(*sample(20_001), additive_cov, H)
    with pytest.raises(ValueError, match="14,001 cases would take 13 GB"):
        gp_find_hypers(*sample(14_001), additive_cov, H)
