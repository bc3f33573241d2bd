"""Every row counts and is scored, in whatever order; a copy of one is no evidence."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from gp_report import compare
from recipes import uniform, whole_scores, with_gaps

RESPONSES = {
    "amounts": lambda rng, f: f + rng.normal(0, 0.3, len(f)),
    "heavy tails": lambda rng, f: f + rng.standard_t(1.5, len(f)),
    "counts": lambda rng, f: rng.poisson(np.exp(f)),
    "outcomes": lambda rng, f: (f + rng.logistic(size=len(f)) > 0).astype(int),
    "claims": lambda rng, f: (rng.random(len(f)) < 0.3) * rng.lognormal(f, 1.8),
}


def untidy(seed):
    """Ties, levels, gaps, far values and perhaps groups or times, in any mixture."""
    rng, x, f, _ = uniform(seed, 80)
    y = pd.Series(list(RESPONSES.values())[seed % len(RESPONSES)](rng, f), dtype=float)
    x = x.round(rng.integers(0, 4)).assign(kind=rng.choice(["p", "P", "q", None], len(x)))
    x.loc[rng.integers(80), "a"] = 10.0 ** rng.integers(5)
    x = x.mask(rng.random(x.shape) < rng.choice([0, 0.05, 0.3]))
    y[rng.integers(80, size=3)] = np.nan
    role = pd.Series(rng.integers(0, 20, 80)).mask(rng.random(80) < 0.05)
    return x, y, [{}, {"group": role}, {"time": role}][seed % 3]


def rows_used(result):
    return result.study.findings.model.posterior.n


def said(result, words):
    return [note for note in result.notes if words in note]


@pytest.mark.parametrize("seed", range(10))
def test_every_row_with_a_response_is_used_and_scored_in_any_order(seed):
    x, y, roles = untidy(seed)
    result = compare(x, y, **roles)
    assert rows_used(result) == y.count()
    assert list(result.held_out.index) == list(y.dropna().index)
    assert np.isfinite(result.held_out).all(axis=None) and np.isfinite(result.interval(x)).all()
    errors = result.held_out.observed - result.held_out.predicted
    assert result.table.mse["blended GP"] == pytest.approx(np.mean(errors**2))

    rows = (y.sort_values() if seed % 2 else y.sample(frac=1, random_state=0)).index
    other = compare(x.loc[rows], y[rows], **{role: v[rows] for role, v in roles.items()})
    assert other.verdict == result.verdict and other.p_value == result.p_value
    assert_frame_equal(other.pairs, result.pairs)
    assert_frame_equal(other.held_out.sort_index(), result.held_out)
    assert_frame_equal(other.table, result.table)


def test_the_samples_of_a_long_table_do_not_depend_on_its_order():
    _, x, f, noise = uniform(0, 12_000)
    y = (f + noise + x.a * x.b).round(1)
    rows = y.sort_values().index
    result, other = compare(x, y), compare(x.loc[rows], y[rows])
    assert_frame_equal(other.pairs, result.pairs)
    assert_allclose(other.interval(x[:50]), result.interval(x[:50]))


@pytest.mark.parametrize(
    ("name", "pair", "at_most"),
    [
        ("TitanicSurvival", ["sex", "passengerClass"], 1e-6),  # R, on the complete rows: 5e-9
        ("Cowles", ["neuroticism", "extraversion"], 0.016),  # R: 0.004
    ],
)
def test_a_real_table_sorted_by_its_response(name, pair, at_most, textbook):
    x, y = textbook(name)
    rows = pd.concat([x, y], axis=1).sort_values(["sex", y.name]).index
    result, other = compare(x, y), compare(x.loc[rows], y[rows])
    assert other.p_value == result.p_value and rows_used(result) == len(y)
    (found,) = result.pairs[result.pairs[["first", "second"]].eq(pair).all(axis=1)].itertuples()
    assert found.interacts and found.p_value < at_most


@pytest.mark.parametrize(("n", "seed"), [(60, 0), (60, 9), (250, 4), (250, 5)])
@pytest.mark.parametrize("column", ["a", "y"])
@pytest.mark.parametrize("factor", [10, -1e3, 1e7])
def test_one_slip_stays_is_named_and_changes_little(n, seed, column, factor):
    _, x, f, noise = uniform(seed, n)
    truth = f + 5 + 4 * (seed % 2) * x.a * x.b
    table, row = x.assign(y=truth + noise), int(x.a.idxmax())
    clean = compare(x, table.y)
    table.loc[row, column] *= factor
    result = compare(table[["a", "b"]], table.y)
    assert rows_used(result) == n and result.interaction == clean.interaction == bool(seed % 2)
    errors = [np.mean((one.predict(x) - truth).drop(row) ** 2) for one in (result, clean)]
    assert errors[0] < 1.5 * errors[1]
    assert said(result, f"At row {row}, {column} (")


def test_a_slip_within_the_range_is_found_by_its_error():
    _, x, f, noise = uniform(3)
    y, row = 30 + 10 * f + noise, int(f.idxmax())
    y[row] = y.min()
    result = compare(x, y)
    assert said(result, f"At row {row}, y (") and np.std(result.predict(x) - 10 * f) < 0.12


@pytest.mark.parametrize(("column", "value"), [("cycles", -999), ("len", 25), ("amp", 80)])
def test_a_slip_in_a_small_design(column, value, textbook):
    table = pd.concat(textbook("Wool"), axis=1)
    table.loc[5, column] = value
    result = compare(table.drop(columns="cycles"), table.cycles)
    assert result.adds_up_on == "log" and "row 5" in result.notes[0] and column in result.notes[0]


@pytest.mark.parametrize("effect", [np.log, lambda size: size / 3])
def test_a_true_giant_is_fitted_and_bends_nothing(effect):
    _, x, _, noise = uniform(0, 100)
    x["a"] = np.append(1 + 9 * x.a[1:], 2000)
    truth = effect(x.a) + x.b
    errors = compare(x, truth + noise).predict(x) - truth
    assert np.std(errors[:-1]) < 0.12 and abs(errors[99]) < 0.15 * truth[99]


@pytest.mark.parametrize("seed", range(5))
def test_a_synergy_seen_in_two_rows_stays(seed):
    _, x, f, noise = uniform(seed, 200)
    x = x.assign(s=x.index < 40, t=x.index.isin(range(38, 78)))
    result = compare(x, f + noise + 8 * (x.s & x.t))
    assert result.verdict.startswith("s and t interact") and not result.notes
    assert_allclose((result.predict(x) - f)[38:40], 8, atol=0.8)


@pytest.mark.parametrize("seed", range(6))
def test_a_heavy_tailed_response_keeps_its_mean(seed):
    rng, x, f, _ = uniform(seed, 500)
    y = RESPONSES["claims"](rng, f * (seed % 2))
    assert compare(x, y).predict(x).mean() == pytest.approx(y.mean(), rel=0.03)


def test_a_quarter_of_the_cells_missing():
    (x, y), (x_test, y_test) = with_gaps(0, 4), with_gaps(1, 4, n=3000)
    result = compare(x, y)
    assert rows_used(result) == 300 and result.verdict.startswith("a and b interact")
    assert said(result, f"Kept {x.isna().any(axis=1).sum()} rows with gaps")
    assert result.pairs["size"][0] == pytest.approx(4 / 12, rel=0.2)
    low, high = result.interval(x_test).T
    inside, lacking = (low <= y_test) & (y_test <= high), x_test[["a", "b"]].isna().any(axis=1)
    assert 0.92 < inside.mean() < 0.98 and pd.Series(inside).groupby(lacking).mean().min() > 0.9
    assert np.mean((high - low)[lacking]) > 1.8 * np.mean((high - low)[~lacking])


@pytest.mark.parametrize("share", [0, 0.3])
def test_a_missing_input_is_told_by_one_that_goes_with_it(share):
    rng = np.random.default_rng(0)
    x = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 2000)
    y = 2 * x[:, 0] + rng.normal(0, 0.1, 2000)
    x[rng.random(2000) < share, 0] = np.nan
    result, rows = compare(x, y), [[np.nan, -1], [np.nan, 1]]
    assert_allclose(result.predict(rows), [-1.6, 1.6], atol=0.15)
    assert_allclose(np.ptp(result.interval(rows), axis=1), 2 * 1.96 * 2 * 0.6, rtol=0.15)


def test_that_an_input_is_missing_can_itself_matter():
    _, x, f, noise = uniform(0)
    lacking = x.index < 50
    x["c"] = np.where(lacking, np.nan, x.b[::-1])
    result = compare(x, f + noise + 3 * lacking)
    assert not result.interaction and np.std(result.predict(x) - f - 3 * lacking) < 0.12


@pytest.mark.parametrize(
    ("values", "code", "is_missing"),
    [
        (np.arange(1, 6), 99, True),
        (np.arange(2), 99, True),
        (np.linspace(-5, 30, 60), -999, True),
        (np.geomspace(1e3, 1e6, 60), -99, True),
        (np.arange(18, 80), 99, False),
        (np.arange(18, 80), 999, True),
        (np.geomspace(1, 500, 60), 999, False),
        ([19, 29, 49], 99, False),
        (np.linspace(-80, 80, 60), -99, False),
        (np.arange(1, 6), 998, False),
    ],
)
def test_only_nines_beyond_the_tail_are_missing(values, code, is_missing):
    _, x, f, noise = uniform(0, 120)
    x["c"] = np.resize(values, 120).astype(float)
    x.loc[[3, 4, 9], "c"] = code
    result = compare(x, f + noise)
    assert np.isnan(result.cases.x).sum() == 3 * is_missing and rows_used(result) == 120
    assert bool(said(result, "as a code for missing, at rows 3, 4 and 9")) == is_missing
    assert (result.predict(x[3:4]) == result.predict(x[3:4].assign(c=np.nan))) == is_missing


def test_missing_replaces_the_codes():
    _, x, f, noise = uniform(0)
    y = f + noise
    x.loc[0, "a"], x.loc[1, "b"], y[2] = 999, -1, -1
    assert np.isnan(compare(x, y, missing=[]).cases.x).sum() == 0
    result = compare(x.astype(object).replace(-1, "n.d."), y, missing=[-1, "n.d."])
    assert np.nanmax(result.cases.x) == 999 and rows_used(result) == 249
    assert said(result, "Read b as missing at row 1") and said(result, "no y: row 2")


def test_a_code_in_the_test_table_alone_is_not_scored_but_a_far_value_is():
    _, x, f, noise = uniform(0)
    y_test = f.copy()
    y_test[:2] = -999, 500
    result = compare(x, f + noise, x, y_test)
    assert list(result.held_out.index) == list(range(1, 250)) and said(result, "−999 in y")


@pytest.mark.parametrize("kind", RESPONSES)
@pytest.mark.parametrize("times", [2, 3])
def test_a_table_pasted_in_again_is_the_same_table(kind, times):
    rng, x, f, _ = uniform(times, 100)
    x, y = x.round(times - 1), np.array(RESPONSES[kind](rng, f))
    single = compare(x, y)
    pasted = compare(pd.concat([x] * times, ignore_index=True), np.tile(y, times))
    assert pasted.verdict == single.verdict and said(pasted, "each counts once")
    assert_allclose(pasted.interval(x), single.interval(x))
    if times == 2:
        assert_allclose(
            np.sort(pasted.held_out, axis=0), np.sort(single.held_out, axis=0).repeat(2, axis=0)
        )
        assert_allclose(pasted.table[["mse", "mse_se"]], single.table[["mse", "mse_se"]])


@pytest.mark.parametrize("seed", range(8))
def test_a_part_pasted_in_again_counts_once(seed):
    rng, x, f, noise = uniform(seed, 100)
    x, y = (2 * x).round(seed % 2 * 3), (f + noise).round(rng.integers(3, 9))
    rows = np.append(x.index, rng.integers(0, 100, rng.integers(20, 150)))
    result = compare(x.loc[rows], y[rows])
    # Where rounding could well explain one repeat, that one stays.
    assert 0 <= rows_used(result) - len(x.assign(y=y).drop_duplicates()) <= (len(rows) - 100) / 10


def test_copies_of_claims_leave_the_zeros_that_are_replicates():
    rng, x, f, _ = uniform(0, 400)
    x, y = (3 * x).round(), RESPONSES["claims"](rng, f)
    rows = np.append(x.index, np.flatnonzero(y)[:40])
    assert rows_used(compare(x.loc[rows], y[rows])) == pytest.approx(400, abs=2)


@pytest.mark.parametrize("seed", range(30))
def test_replicates_that_rounding_explains_all_count(seed):
    rng = np.random.default_rng(seed)
    x = np.indices(rng.integers(2, 7, 2)).reshape(2, -1).T.repeat(rng.integers(2, 30), axis=0)
    y = x @ rng.uniform(0, 10, 2) + rng.normal(0, rng.choice([0.3, 1, 10]), len(x))
    y = [y.round(), np.log(y.round().clip(min=1)), y.round(1).clip(max=np.median(y))][seed % 3]
    assert rows_used(compare(x, y)) == len(y)


def test_replicates_in_real_designs_all_count(textbook):
    x, y = textbook("ToothGrowth")
    assert x.assign(y=y).duplicated().sum() == 5
    assert rows_used(compare(x, y)) == 60 and rows_used(compare(*whole_scores(0))) == 200
    assert rows_used(compare(pd.concat([x, x]), pd.concat([y, y]))) == 60


def test_a_counter_can_be_the_day():
    _, x, _, noise = uniform(0, 120)
    x = x[["a"]].assign(day=np.arange(1, 121))
    assert compare(x, x.a * x.day / 30 + noise).verdict.startswith("a and day interact")


def test_levels_that_differ_in_case_stay_apart():
    _, x, f, noise = uniform(0, 160)
    x["genes"] = np.repeat(["AaBb", "Aabb", "aaBb", "aabb"], [90, 30, 30, 10])
    truth = f + 5 * (x.genes == "aabb")
    result = compare(x, truth + noise)
    assert np.abs(result.predict(x) - truth).max() < 0.5 and said(result, "'aabb' beside 'AaBb'")


def test_numbers_that_may_be_codes_are_pointed_out():
    rng, x, f, noise = uniform(0)
    x["region"], y = rng.integers(1, 5, len(x)), np.digitize(f + noise, [-0.5, 0.5])
    result = compare(x, y)
    assert said(result, "numbers in region are") and said(result, "numbers in y are")
    assert not compare(x.astype({"region": "category"}), f + noise).notes


def test_rows_with_gaps_do_not_credit_an_input_with_its_companions_effect():
    rng = np.random.default_rng(0)
    x = rng.multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 1000)
    y = 2 * x[:, 0] + rng.normal(0, 1, 1000)
    x[:500, 0] = np.nan
    model = compare(x, y).study.findings.model
    assert_allclose(model.predict(np.array([[1.0, 0], [0, 1]])), [2, 0], atol=0.35)


def test_replicates_with_less_noise_than_the_rounding_all_count():
    x = np.indices((5, 4)).reshape(2, -1).T.repeat(4, axis=0)
    assert rows_used(compare(x, (x @ [3.1, 7.4]).round())) == 80
