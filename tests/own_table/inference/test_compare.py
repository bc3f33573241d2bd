"""The verdict, the table and the predictions, for anyone's table."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gp_report import compare
from gp_report.assignment.fitting import fits
from gp_report.assignment.fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from gp_report.own_table.model.blend import BLEND
from references import sample


def test_verdict_gives_the_pair_the_size_and_the_noise():
    x, y = sample(400, 4, interaction=1)
    result = compare(pd.DataFrame(x, columns=list("abcd")), pd.Series(10 * y, name="yield"))
    size = result.pairs["size"][0]
    assert result.interaction is True
    assert size == pytest.approx(10 * np.std(y - sample(400, 4)[1]), rel=0.1)
    assert result.verdict.startswith("a and d interact (p < 0.001)")
    assert f"move yield by about {size:.1f}" in result.verdict
    assert float(result.verdict.split("noise is ")[1][:3]) == pytest.approx(3, abs=0.2)


def test_absence_of_evidence_is_worded_as_that():
    result = compare(*sample(150))
    assert result.interaction is False
    assert "no clear evidence" in result.verdict and "could go unseen" in result.verdict
    assert f"by up to {result.pairs.size_high[0]:.2g}" in result.verdict


def test_one_input_has_nothing_to_interact_with():
    x, y = sample(50, 1)
    result = compare(x[:, 0], y)
    assert not result.interaction and "nothing to interact" in result.verdict
    assert list(result.table.index) == [ADDITIVE, SPLINE, BLEND] and result.pairs.empty


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_intervals_hold_their_share_where_noise_is_small_and_large(level):
    (x, y), (x_test, y_test) = sample(600, noise=0.15), sample(4000, noise=0.15, seed=1)
    result = compare(x, np.exp(y))
    low, high = result.interval(x_test, level).T
    inside = (low <= np.exp(y_test)) & (np.exp(y_test) <= high)
    for half in low < np.median(low), low >= np.median(low):
        assert inside[half].mean() == pytest.approx(level, abs=0.03 if level > 0.9 else 0.07)
    with pytest.raises(ValueError, match="level must be between 0 and 1"):
        result.interval(x, 95)


def test_a_result_survives_pickling():
    x, y = sample(60, interaction=1)
    result = compare(x, y)
    table, copy = result.table, pickle.loads(pickle.dumps(result))
    assert copy.verdict == result.verdict and copy.table.equals(table)
    assert_allclose(copy.interval(x), result.interval(x))


def test_the_answer_is_the_same_in_any_units():
    (x, y), (x_test, y_test) = sample(100, interaction=1), sample(50, interaction=1, seed=1)
    scale, shift = np.array([3e7, 1e-6]), np.array([1.7e9, 0])
    plain = compare(x, y, x_test, y_test)
    odd = compare(x * scale + shift, 50 * y + 1e6, x_test * scale + shift, 50 * y_test + 1e6)
    assert odd.p_value == pytest.approx(plain.p_value, rel=1e-3)
    assert_allclose(odd.table.mse, 2500 * plain.table.mse, rtol=1e-3)
    assert_allclose(odd.table.rho_x2[:2], 1e-6 * plain.table.rho_x2[:2], rtol=1e-3)
    assert_allclose((odd.predict(x * scale + shift) - 1e6) / 50, plain.predict(x), atol=1e-3)


def test_test_cases_are_scored_but_choose_nothing():
    (x, y), (x_test, y_test) = sample(80, interaction=1), sample(40, interaction=1, seed=1)
    result, misled = compare(x, y, x_test, y_test), compare(x, y, x_test, -y_test)
    assert_allclose(result.predict(x_test), misled.predict(x_test))
    squares = (y_test - result.predict(x_test)) ** 2
    row = result.table.loc[result.chosen.name]
    assert row.difference == pytest.approx(row.mse - result.table.mse[ADDITIVE])
    assert_allclose([row.mse, row.mse_se], [squares.mean(), squares.std(ddof=1) / 40**0.5])
    assert list(result.table.index) == [ADDITIVE, NON_ADDITIVE, SPLINE, BLEND]


def test_cross_validation_never_sees_the_case_it_predicts():
    x, y = sample(40)
    spoiled = np.r_[y[0] + 0.5, y[1:]]
    before, after = compare(x, y).scores.residuals, compare(x, spoiled).scores.residuals
    for name in before:
        assert after[name][0] == pytest.approx(before[name][0] + 0.5)


def test_rows_with_no_response_change_nothing_but_the_notes():
    x, y = sample(60, interaction=1)
    messy = compare(np.r_[x, [[np.nan, 0], [0, 0]]], np.r_[y, np.nan, np.nan])
    assert_allclose(messy.predict(x), compare(x, y).predict(x))
    assert messy.notes == ["Left out 2 rows with no y: rows 60 and 61."]


def test_predict_finds_columns_by_name():
    x, y = sample(40)
    table = pd.DataFrame({"a": x[:, 0], "note": "ok", "one": 1, "b": x[:, 1]})
    result = compare(table, y)
    assert result.cases.inputs == ["a", "b"] and len(result.notes) == 2
    assert_allclose(result.predict(table[["b", "a"]]), result.predict(x))
    with pytest.raises(ValueError, match="no column 'b'"):
        result.predict(table[["a"]])


def test_dates_are_inputs_like_any_other():
    x, y = sample(40)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(x[:, 0], "D")
    table = pd.DataFrame({"when": days, "b": x[:, 1]})
    assert_allclose(compare(table, y).predict(table), compare(x, y).predict(x), atol=1e-3)


def test_a_hyperparameter_on_its_floor_is_marked():
    x, y = sample(40, noise=0)
    result = compare(x, y, x, y)
    assert "sigma" in result.table.on_floor[ADDITIVE]


def test_a_baseline_too_slow_for_all_rows_says_how_many_it_used(monkeypatch):
    monkeypatch.setattr(fits, "STEP_BUDGET", 0.005)
    x, y = sample(900, 4, interaction=1)
    cases = compare(x, y, x[:9], y[:9]).table.cases
    assert cases[NON_ADDITIVE] < 900 == cases[BLEND]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((sample(30)[0], np.ones(30)), "constant"),
        (sample(9), "too few rows: 9"),
        (sample(200, 51), "51 inputs is over the limit of 50"),
        (sample(1_000_001, 1), "over the limit of 1,000,000"),
        ((sample(30)[0], np.ones(29)), "y has shape"),
        ((*sample(30), sample(5)[0]), "both x_test and y_test"),
        ((*sample(30), *sample(5, 3)), "x_test has 3 columns"),
        ((pd.DataFrame({"a": [*range(20), "2o"]}), range(21)), "column 'a': '2o'"),
        ((sample(30)[0], list("abc") * 10), "neither numbers nor just two outcomes"),
        ((*sample(30), None, None, [1] * 30), "same group"),
        ((*sample(30), None, None, [1, 2]), "group has shape"),
        (([*range(20), np.inf], range(21)), "infinite"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        compare(*arguments)
