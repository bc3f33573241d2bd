"""Counts, shares, outcomes and floors: the scale of the test, and the range of the predictions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from gp_report import compare
from gp_report.reading import copies
from recipes import claims, outcomes, shares, uniform


def covered(result, x, y):
    low, high = result.interval(x).T
    return np.mean((low <= y) & (y <= high))


@pytest.mark.parametrize("seed", range(3))
def test_counts_add_up_in_the_logarithm(seed):
    rng, x, f, _ = uniform(seed, 300)
    result = compare(x, rng.poisson(np.exp(f)))
    assert result.interaction and result.adds_up_on == "log"
    assert result.verdict.startswith("The inputs appear to add up in the logarithm of y")
    assert result.interval(x).min() >= 0 and covered(result, x, rng.poisson(np.exp(f))) > 0.91
    assert np.std(result.predict(x) - np.exp(f)) < 0.4


@pytest.mark.parametrize("seed", range(3))
def test_shares_add_up_in_log_odds(seed):
    rng, x, f, _ = uniform(seed, 300)
    y = rng.binomial(25, expit(2 * f)) / 25
    result, limits = compare(x, y), compare(x, y).interval(x)
    assert result.interaction and result.adds_up_on == "log odds"
    assert 0 <= limits.min() < limits.max() <= 1
    given = compare(x, y, weights=np.full(300, 25))
    assert not given.interaction and "log odds of y" in given.verdict and given.adds_up_on is None
    assert np.std(given.predict(x) - expit(2 * f)) < 0.03


def test_a_floor_is_named_and_kept():
    _, x, f, noise = uniform(0, 300)
    result = compare(x, (f + noise).clip(lower=0))
    assert result.interaction and "lie on a floor at 0" in result.verdict
    low, high = result.interval(x).T
    assert low.min() == 0 and np.median((high - f)[f > 0]) == pytest.approx(1.96 * 0.3, abs=0.15)
    assert result.predict(x).min() >= 0


def test_amounts_with_many_zeros_keep_their_mean():
    rng, x, _, _ = uniform(0, 500)
    y = (rng.random(500) < 0.3) * rng.lognormal(x.a, 0.8)
    result = compare(x, y)
    assert result.predict(x).mean() == pytest.approx(y.mean(), rel=0.1)
    assert result.interval(x).min() >= 0 and 0.93 < covered(result, x, y) < 0.99


def test_two_outcomes_may_be_coded_as_any_two_numbers():
    rng, x, f, _ = uniform(0, 600)
    y = (rng.random(600) < expit(3 * f - 2)).astype(int)
    plain, coded = compare(x, y), compare(x, y + 1)
    assert not coded.interaction and coded.p_value == plain.p_value
    assert "log odds of y = 2" in coded.verdict
    assert_allclose(coded.predict(x), 1 + plain.predict(x))
    assert_allclose(coded.interval(x), 1 + plain.interval(x))


@pytest.mark.parametrize(
    "spell", [lambda y: y, lambda y: y == 1, lambda y: np.where(y, "yes", "no")]
)
def test_two_outcomes_are_judged_in_log_odds(spell):
    x, y = outcomes(0)
    result = compare(x, spell(y))
    probabilities = expit(2 * (np.sin(5 * x.a) + np.cos(4 * x.b)))
    assert not result.interaction and "log odds" in result.verdict
    assert np.abs(result.predict(x) - probabilities).mean() < 0.05
    assert {*result.interval(x).flat} == {0, 1} and covered(result, x, y) > 0.95


@pytest.mark.parametrize("recipe", [claims, shares])
def test_an_interaction_on_the_links_scale_is_found_at_its_size(recipe):
    x, y, keywords = recipe(0, interaction=6)
    (pair,) = compare(x, y, **keywords).pairs.itertuples()
    assert pair.interacts and pair.size_low < 6 / 12 < pair.size_high < 0.7


def test_an_exposure_gives_rates_and_intervals_that_narrow_with_it():
    x, y, keywords = claims(1)
    result = compare(x.assign(years=keywords["exposure"]), y, exposure="years")
    rates = np.exp(np.sin(5 * x.a) + np.cos(4 * x.b))
    assert np.median(result.predict(x) / rates) == pytest.approx(1, abs=0.1)
    short, long = (np.ptp(result.interval(x.assign(years=years)), axis=1) for years in (1, 10))
    assert (long < short).all()
    held = result.held_out
    assert held.predicted.sum() == pytest.approx(y.sum(), rel=0.1)
    assert 0.92 < held.observed.between(held.low, held.high).mean() < 0.99


def test_the_scale_can_be_chosen():
    _, x, f, noise = uniform(2)
    y = np.exp(f + noise / 3)
    in_logs = compare(x, y, scale="log")
    assert not in_logs.interaction and in_logs.p_value == pytest.approx(
        compare(x, np.log(y)).p_value
    )
    assert_allclose(in_logs.predict(x), np.exp(f), rtol=0.15)
    assert compare(*outcomes(0), scale="recorded").verdict.count("log odds") == 0


def test_weights_stand_for_identical_cases_and_zero_for_none(monkeypatch):
    rng, x, f, noise = uniform(0, 80)
    y, weights = f + 0.3 * x.a * x.b + noise, rng.integers(0, 4, 80)
    monkeypatch.setattr(copies, "LEVEL", 0)  # or the repeated rows would count once
    rows = x.index.repeat(weights)
    weighted, repeated = (
        compare(x, y + 1.0 * (weights == 0), weights=weights),
        compare(x.loc[rows], y[rows]),
    )
    assert np.log(weighted.p_value) == pytest.approx(np.log(repeated.p_value), abs=0.3)
    assert np.std(weighted.predict(x) - repeated.predict(x)) < 0.05
    assert len(weighted.held_out) == 80 and weighted.table.cases["blended GP"] == weights.sum()


def test_far_beyond_the_data_the_interval_holds_the_line():
    _, x, _, noise = uniform(0, 300)
    x["a"] *= 10
    result = compare(x, 3 * x.a + x.b + noise)
    near, far = result.interval(pd.DataFrame({"a": [5, 100], "b": 0.5}))
    assert far[0] < 300.5 < far[1] and np.ptp(far) > 3 * np.ptp(near)


def test_beyond_the_data_a_curve_is_as_uncertain_as_it_is_tall():
    _, x, _, noise = uniform(0, 300)
    result = compare(x, 3 * np.sin(12 * x.a) + noise)
    assert np.ptp(result.interval(pd.DataFrame({"a": [2.0], "b": 0.5}))) > 6


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"scale": "sqrt"}, "scale must be 'recorded', 'log' or 'log odds'"),
        ({"scale": "log"}, "has no negative value"),
        ({"scale": "log odds"}, "is a share"),
        ({"weights": np.full(30, 0.5)}, "whole numbers"),
        ({"weights": np.zeros(30)}, "too few rows: 0"),
        ({"weights": "w"}, "no column 'w'"),
        ({"exposure": -np.ones(30)}, "exposure cannot be negative"),
        ({"exposure": np.arange(30)}, "not zero at row 0, which had no exposure"),
        ({"time": ["soon", "later"] * 15}, "time must hold numbers or dates"),
        ({"time": [1, 2]}, "time has shape"),
        ({"pairs": ["a", "b"]}, "each pair must name two inputs"),
        ({"pairs": [("a", "a")]}, "each pair must name two inputs"),
        ({"pairs": [("a", "z")]}, "no column 'z'"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    _, x, f, _ = uniform(0, 30)
    with pytest.raises(ValueError, match=message):
        compare(x, f, **keywords)
