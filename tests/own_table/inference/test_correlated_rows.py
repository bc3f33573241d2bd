"""Groups and times: in the tests, in the folds and in the standard errors."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gp_report import compare
from gp_report.own_table.inference.held_out import folds
from recipes import monthly, outcomes, over_time, subjects, uniform


@pytest.mark.parametrize(("table", "strength"), [(outcomes, 12), (monthly, 0.5), (subjects, 2)])
def test_caution_does_not_hide_a_real_interaction(table, strength):
    assert compare(*table(0, strength)).interaction and not compare(*table(0)).interaction


def test_year_and_month_order_the_rows_however_the_file_does():
    x, y = monthly(0)
    rows = np.random.default_rng(0).permutation(len(y))
    ordered, shuffled = compare(x, y), compare(x.iloc[rows], y[rows])
    assert ordered.notes[-1].startswith("In order of year and then month")
    assert float(ordered.notes[-1].split("about ")[1][:3]) == pytest.approx(0.75, abs=0.16)
    assert shuffled.p_value == ordered.p_value and shuffled.notes == ordered.notes


def test_the_files_order_is_never_time_but_a_note_asks_for_it():
    x, y, keywords = over_time(0)
    rows = np.random.default_rng(0).permutation(len(y))
    ordered, shuffled = compare(x, y), compare(x.iloc[rows], y[rows])
    assert ordered.p_value == shuffled.p_value
    assert "give time=" in ordered.notes[0] and not shuffled.notes
    timed = compare(x.iloc[rows], y[rows], time=keywords["time"][rows])
    assert timed.notes[0].startswith("In order of time") and timed.p_value != ordered.p_value


def test_time_may_be_dates_and_sharpens_the_test():
    x, y, keywords = over_time(0, interaction=0.15)
    dates = pd.date_range("2020-01-01", periods=len(y), freq="W")
    result = compare(x, y, time=dates)
    assert result.interaction
    assert result.p_value == pytest.approx(compare(x, y, **keywords).p_value, abs=0, rel=1e-6)


def test_the_response_never_breaks_a_tie():
    _, x, f, noise = uniform(0)
    table = x.assign(a=(5 * x.a).round(), y=np.cos(4 * x.b) + noise).sort_values(["a", "y"])
    result = compare(table[["a", "b"]], table.y)
    assert not any("The tests allow for that" in note for note in result.notes)


def test_a_fold_is_one_stretch_of_time():
    x, y, keywords = over_time(0)
    assert list(folds(compare(x, y, **keywords).study)) == sorted([*range(5)] * 30)


def test_groups_need_not_be_together_and_are_held_out_whole():
    x, y, _, _, group = subjects(0)
    rows = np.random.default_rng(0).permutation(len(y))
    result = compare(x.iloc[rows], y[rows], group=[f"s{g:02}" for g in group[rows]])
    assert "30 groups" in result.notes[-1]
    assert result.p_value == pytest.approx(compare(x, y, group=group).p_value, rel=1e-3)
    y[group == 0] += 1
    moved = compare(x.iloc[rows], y[rows], group=[f"s{g:02}" for g in group[rows]])
    own = group[rows] == 0
    assert_allclose(moved.held_out.predicted[own], result.held_out.predicted[own])


def test_a_groups_own_level_is_not_learned_by_heart():
    rng, group = np.random.default_rng(0), np.arange(400) // 10
    x = rng.random((40, 2))[group]
    y = x.sum(1) + rng.normal(0, 0.5, 40)[group] + rng.normal(0, 0.1, 400)
    assert np.std(compare(x, y, group=group).predict(x) - x.sum(1)) < 0.25


def test_the_errors_standard_error_is_between_groups():
    x, y, _, _, group = subjects(0)
    result = compare(x, y, group=group)
    means = ((result.held_out.observed - result.held_out.predicted) ** 2).groupby(group).mean()
    assert result.table.mse_se["blended GP"] == pytest.approx(means.sem())
