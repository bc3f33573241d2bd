"""The verdict, the table and the predictions, for anyone's table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gp_report import compare
from gp_report.analysis import comparison
from gp_report.analysis.interaction import interaction_p_value
from gp_report.fitting import fits
from gp_report.fitting.fits import ADDITIVE, COMBINED, NON_ADDITIVE, SPLINE, fit_gp
from gp_report.fitting.scaling import Scaling
from gp_report.own_table import error_tables, table_figures
from gp_report.reading.cases import Cases
from references import sample


def p_value(x, y):
    start = np.r_[0.5, np.ones(x.shape[1] + 1)]
    return interaction_p_value(fit_gp(ADDITIVE, x, y, Scaling.standard(x, y), [start]))


@pytest.mark.parametrize("spread", [lambda x: 1, lambda x: 0.2 + 2 * x[:, 0]], ids=["even", "fan"])
def test_p_values_are_about_uniform_on_additive_tables(spread):
    p_values = []
    for seed in range(80):
        x, truth = sample(100, noise=0, seed=seed)
        noise = np.random.default_rng([1, seed]).standard_t(4, 100)
        p_values.append(p_value(x, truth + 0.2 * spread(x) * noise))
    assert np.mean(np.less(p_values, 0.05)) <= 0.1
    assert 0.3 < np.median(p_values) < 0.7


@pytest.mark.parametrize(
    "bend",
    [
        lambda x: 0.4 * (2 * x[:, 0] - 1) * (2 * x[:, 1] - 1),
        lambda x: 0.5 * np.sin(14 * x[:, 0]) * np.sin(14 * x[:, 1]),
        lambda x: (2 * x - 1).prod(1),
    ],
    ids=["smooth", "rippled", "three-way"],
)
def test_each_kind_of_interaction_is_found(bend):
    x, y = sample(250, 3)
    assert p_value(x, y + bend(x)) < 0.01


def test_verdict_gives_the_pair_and_the_size():
    x, y = sample(400, 4, interaction=1)
    result = compare(pd.DataFrame(x, columns=list("abcd")), pd.Series(10 * y, name="yield"))
    size = 10 * np.std(y - sample(400, 4)[1])
    assert result.interaction is True
    assert result.joint.size == pytest.approx(size, rel=0.1)
    assert "above all a and d" in result.verdict
    assert f"move yield by about {result.joint.size:.1f}" in result.verdict
    assert "b = " in table_figures.predictions(result).caption


def test_absence_of_evidence_is_worded_as_that():
    result = compare(*sample(150))
    assert result.interaction is False
    assert "no clear evidence" in result.verdict and "could go unseen" in result.verdict
    assert result.chosen.name == ADDITIVE


def test_one_input_has_nothing_to_interact_with():
    x, y = sample(50, 1)
    result = compare(x[:, 0], y)
    assert not result.interaction and "nothing to interact" in result.verdict
    assert list(result.table.index) == [ADDITIVE, SPLINE]


def test_the_answer_is_the_same_in_any_units():
    (x, y), (x_test, y_test) = sample(100, interaction=1), sample(50, interaction=1, seed=1)
    scale, shift = np.array([3e7, 1e-6]), np.array([1.7e9, 0])
    plain = compare(x, y, x_test, y_test)
    odd = compare(x * scale + shift, 50 * y + 1e6, x_test * scale + shift, 50 * y_test + 1e6)
    assert (odd.p_value, odd.chosen.name) == (plain.p_value, plain.chosen.name)
    assert_allclose(odd.table.mse, 2500 * plain.table.mse, rtol=1e-3)
    assert_allclose(odd.table.rho_x2[:2], 1e-6 * plain.table.rho_x2[:2], rtol=1e-3)
    assert_allclose((odd.predict(x * scale + shift) - 1e6) / 50, plain.predict(x), atol=1e-3)


def test_test_cases_are_scored_but_choose_nothing():
    (x, y), (x_test, y_test) = sample(80, interaction=1), sample(40, interaction=1, seed=1)
    result, misled = compare(x, y, x_test, y_test), compare(x, y, x_test, -y_test)
    assert_allclose(result.predict(x_test), misled.predict(x_test))
    squares = (y_test - result.predict(x_test)) ** 2
    row = result.table.loc[result.chosen.name]
    assert_allclose([row.mse, row.mse_se], [squares.mean(), squares.std(ddof=1) / 40**0.5])
    assert list(result.table.index) == [ADDITIVE, NON_ADDITIVE, COMBINED, SPLINE]


def test_cross_validation_never_sees_the_case_it_predicts():
    x, y = sample(40)
    spoiled = np.r_[y[0] + 50, y[1:]]
    before, after = compare(x, y).scores.residuals, compare(x, spoiled).scores.residuals
    for name in before:
        assert after[name][0] == pytest.approx(before[name][0] + 50)


def test_missing_and_copied_rows_change_nothing_but_the_notes():
    x, y = sample(60, interaction=1)
    messy = compare(np.r_[x, x[:30], [[np.nan, 0], [0, 0]]], np.r_[y, y[:30], 1, np.nan])
    assert_allclose(messy.predict(x), compare(x, y).predict(x))
    assert "2 rows with a missing value" in messy.notes[0] and "30 exact" in messy.notes[1]


def test_honest_ties_in_a_coarse_table_are_kept():
    x, y = sample(500)
    assert len(Cases.of((3 * x).round(), y.round()).y) == 500


def test_predict_finds_columns_by_name_and_passes_on_gaps():
    x, y = sample(40)
    table = pd.DataFrame({"a": x[:, 0], "note": "ok", "one": 1, "b": x[:, 1]})
    result = compare(table, y)
    assert result.cases.inputs == ["a", "b"] and len(result.notes) == 2
    assert_allclose(result.predict(table[["b", "a"]]), result.predict(x))
    assert np.isnan(result.predict([[0, np.nan], [0, 0]])).tolist() == [True, False]
    with pytest.raises(ValueError, match="no numeric column 'b'"):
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
    assert "†" in error_tables.hyperparameters(result).cells.loc["σ", ADDITIVE]
    assert (result.chosen.sd(x) > 0).all()


def test_a_model_too_slow_for_all_rows_says_how_many_it_used(monkeypatch):
    monkeypatch.setattr(fits, "step_budget", lambda n: 0.005)
    x, y = sample(900, 4, interaction=1)
    result = comparison.compare(x, y, x[:9], y[:9])
    used = len(result.fits[NON_ADDITIVE].y)
    assert used < 900 and f"random {used} of the 900 rows" in " ".join(result.notes)
    assert result.interaction and result.chosen.name != ADDITIVE


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((sample(30)[0], np.ones(30)), "constant"),
        (sample(9), "too few rows: 9"),
        (sample(100, 21), "21 inputs is over the limit of 20"),
        (sample(1_000_001, 1), "over the limit of 1,000,000"),
        ((sample(30)[0], np.ones(29)), "y has shape"),
        ((*sample(30), sample(5)[0]), "both x_test and y_test"),
        ((*sample(30), *sample(5, 3)), "x_test has 3 columns"),
        ((pd.DataFrame({"a": [*range(20), "2o"]}), range(21)), "column 'a': '2o'"),
        (([*range(20), np.inf], range(21)), "infinite"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        compare(*arguments)
