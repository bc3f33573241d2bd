"""The tests' p-values: against R, against least squares, and over many tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from gp_report import compare
from gp_report.own_table.inference.significance import cauchy_combination, tail
from recipes import ADDITIVE_KINDS, compare_additive, two_by_two, uniform


def test_equal_variances_give_the_f_distribution():
    assert tail(30, np.full(3, 2.0), 12) == pytest.approx(stats.f.sf(5, 3, 12))
    assert tail(30, np.full(3, 2.0), np.inf) == pytest.approx(stats.chi2.sf(15, 3))


def test_unequal_variances_give_the_tail_that_simulation_does():
    variances = 1 / np.arange(1.0, 9) ** 2
    sums = np.random.default_rng(0).normal(size=(400_000, 8)) ** 2 @ variances
    for p in 0.1, 0.01:
        assert tail(np.quantile(sums, 1 - p), variances, np.inf) == pytest.approx(p, rel=0.1)


def test_combined_p_values_keep_their_level_and_have_no_floor():
    weights, draws = np.array([1.0, 2, 5]), np.random.default_rng(0).random((4000, 3))
    combined = np.array([cauchy_combination(p, weights) for p in draws])
    assert np.mean(combined < 0.05) == pytest.approx(0.05, abs=0.008)
    assert cauchy_combination(np.full(3, 0.02), weights) == pytest.approx(0.02)
    assert cauchy_combination(np.array([1e-99, 0.5, 1]), weights) / 8e-99 == pytest.approx(1)


def test_a_small_design_gets_the_f_test():
    x, y = two_by_two(3, interaction=1)
    cells = y.reshape(2, 4)
    t = cells.mean(0) @ [1, -1, -1, 1] / np.sqrt(2 * cells.var(0, ddof=1).mean())
    assert compare(x, y).p_value == pytest.approx(2 * stats.t.sf(abs(t), 4), rel=0.2)


def test_a_larger_effect_gives_a_smaller_p_value():
    row, column = np.divmod(np.arange(60) // 5, 3)
    x = pd.DataFrame({"row": row, "column": column}).astype("category")
    y, odd = row + column + uniform(0, 60)[3], (row == 1) & (column == 2)
    p_values = [compare(x, y + raised * odd).p_value for raised in (1, 3, 30, 300)]
    assert (np.diff(np.log(p_values)) < 0).all() and p_values[1] < 1e-10 and p_values[2] < 1e-40


@pytest.mark.parametrize("kind", [kind for kind in ADDITIVE_KINDS if "2,000" not in kind])
def test_additive_tables_are_seldom_flagged(kind):
    """The benchmark measures the rates. This catches a test that has come badly adrift."""
    p_values = [compare_additive(kind, seed).p_value for seed in range(100, 130)]
    assert np.less(p_values, 0.05).sum() <= 4
    assert np.median(p_values) > 0.25 and min(p_values) < 0.5


def test_a_noisy_rare_cell_is_not_taken_for_an_interaction():
    """No sum of the inputs' effects on the noise describes this, so it takes the sandwich."""
    x = pd.DataFrame(np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], [100, 100, 100, 20], axis=0))
    sds = np.where(x[0] == x[1], 1 + 5 * x[0], 1)
    draws = np.random.default_rng(0).normal(size=(60, len(x)))
    assert sum(compare(x, sds * noise).interaction for noise in draws) <= 6


@pytest.mark.parametrize(
    "bend",
    [
        lambda x: 0.3 * (2 * x.a - 1) * (2 * x.b - 1),
        lambda x: 0.5 * np.sin(14 * x.a) * np.sin(14 * x.b),
    ],
    ids=["smooth", "rippled"],
)
def test_each_kind_of_interaction_is_found(bend):
    _, x, f, noise = uniform(2, p=3)
    assert compare(x, f + bend(x) + noise).p_value < 0.02


def test_a_plain_product_is_found_nearly_as_surely_as_by_its_own_f_test():
    ratios = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        a, b = x = rng.lognormal(0, 0.5, (2, 80))
        y = a + b + 1.5 * a * b + rng.normal(size=80)
        fits = [np.c_[np.ones(80), a, b], np.c_[np.ones(80), a, b, a * b]]
        without, within = (np.linalg.lstsq(X, y)[1][0] for X in fits)
        theirs = stats.f.sf(76 * (without / within - 1), 1, 76)
        ratios.append(np.log(compare(x.T, y).p_value) / np.log(theirs))
    assert np.median(ratios) > 0.6


def test_the_quiet_rows_count_for_more():
    _, x, f, noise = uniform(0, 300, 3)
    y = f + 0.6 * (x.a - 0.5) * (x.b - 0.5) + noise * 20 ** (x.c - 0.5)
    assert compare(x, y).p_value < 1e-3


def test_only_the_pairs_asked_for_are_tested_and_adjusted_for():
    _, x, f, noise = uniform(0, p=4)
    y = f + 0.25 * (2 * x.a - 1) * (2 * x.b - 1) + 3 * x.c * x.d + noise
    some = compare(x, y, pairs=[("b", "a"), ["c", "d"], ("a", "b")])
    assert sorted(some.pairs["first"] + some.pairs.second) == ["ab", "cd"]
    assert list(some.pairs.p_adjusted) == pytest.approx(list(2 * some.pairs.p_value), abs=0)
    assert "the chosen inputs" in compare(x, f + noise, pairs=[("a", "c")]).verdict


def test_an_aliased_pair_is_said_to_be_untested():
    x = pd.DataFrame(np.indices((2, 2, 2)).reshape(3, -1).T.repeat(2, 0) * 2 - 1, columns=[*"ABC"])
    x["D"] = x.A * x.B * x.C
    result = compare(x, x.A + x.A * x.B + uniform(0, 16)[3])
    assert (
        "A × B and C × D fit about equally well" in result.verdict
        or "C × D and A × B" in result.verdict
    )
    assert result.pairs.p_value.isna().sum() == 0


def test_a_design_without_repeats_says_that_it_cannot_tell():
    x, y = two_by_two(0, interaction=5)
    result = compare(x[:4], y[:4])
    assert not result.interaction and result.verdict.startswith("This design cannot separate")


@pytest.mark.parametrize("product", [0, 1])
def test_an_exact_table_on_a_grid_is_judged_by_its_function(product):
    x = np.indices((15, 15)).reshape(2, -1).T / 14
    result = compare(x, np.sin(3 * x[:, 0]) + x[:, 1] + product * x.prod(1))
    assert result.interaction == bool(product) and not result.notes
    assert result.pairs["size"][0] == pytest.approx(product * x[:, 0].var(), abs=0.003)


def test_a_corner_is_found_nearly_as_surely_as_by_its_own_f_test():
    ratios = []
    for seed in range(20):
        _, x, _, noise = uniform(seed, 200)
        a, b = (x - 0.5).clip(lower=0).to_numpy().T
        y = 8 * a * b + noise
        X = np.c_[np.ones(200), x, a, b]
        without, within = (np.linalg.lstsq(one, y)[1][0] for one in (X, np.c_[X, a * b]))
        theirs = stats.f.sf(194 * (without / within - 1), 1, 194)
        ratios.append(np.log(compare(x, y).p_value) / np.log(theirs))
    assert np.median(ratios) > 0.75


def test_triples_get_a_twentieth_of_the_level():
    _, x, f, noise = uniform(0, p=4)
    (found,) = compare(x, f + 8 * (x[[*"abc"]] - 0.5).prod(axis=1) + noise).triples.itertuples()
    assert found.p_adjusted == pytest.approx(4 * 20 * found.p_value, abs=0)


def test_a_stand_in_is_dropped_once_the_true_pairs_are_in():
    rng, x, _, noise = uniform(0, 500, 3)
    x["both"] = x.a + x.b + rng.normal(0, 0.15, 500)
    result = compare(x, 6 * (x.a + x.b) * x.c + noise)
    assert sorted(t.inputs for t in result.study.findings.model.interactions) == [(0, 2), (1, 2)]


def test_noise_that_grows_with_an_interaction_is_learned_with_it():
    _, x, _, noise = uniform(0, 500)
    f = 16 * (x.a - 0.5) * (x.b - 0.5)
    study = compare(x, f + noise * np.exp(f / 3)).study
    assert np.corrcoef(np.log(study.findings.model.noise.sds), f[study.rows])[0, 1] > 0.9


def test_a_size_leaves_out_what_curves_can_draw():
    """For normal inputs, the residual variance of a b is (1 - r^2)^2 / (1 + r^2)."""
    rng = np.random.default_rng(0)
    x = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 2000)
    size = compare(x, x.prod(1) + rng.normal(0, 0.3, 2000)).pairs["size"][0]
    assert size == pytest.approx(0.51 / 1.49**0.5, rel=0.15)
