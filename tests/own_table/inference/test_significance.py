"""The tests' p-values: against R, against brute force, and over many additive tables."""

import itertools

import numpy as np
import pandas as pd
import pytest

from gp_report import compare
from gp_report.own_table.inference.tails import under_flips
from recipes import ADDITIVE_KINDS, additive_table, two_by_two, uniform


def test_the_tail_is_that_of_every_pattern_of_signs():
    B = np.random.default_rng(0).normal(size=(3, 16)) * [[1], [0.5], [0.3]]
    flipped = ((np.array([*itertools.product([-1, 1], repeat=16)]) @ B.T) ** 2).sum(1)
    for chance in 0.2, 0.05, 0.02:
        observed = np.quantile(flipped, [1 - chance])
        assert under_flips(observed, B[None])[0] == pytest.approx(chance, rel=0.15)


def test_a_small_design_gets_the_f_test():
    x, y = two_by_two(3, interaction=1)
    cells = y.reshape(2, 4)
    t = cells.mean(0) @ [1, -1, -1, 1] / np.sqrt(2 * cells.var(0, ddof=1).mean())
    u = abs(t) / np.sqrt(4 + t**2)
    expected = 1 - u * (3 - u**2) / 2  # Student's t on four degrees of freedom
    assert compare(x, y).p_value == pytest.approx(expected / 0.85, rel=0.01)


@pytest.mark.parametrize("kind", [kind for kind in ADDITIVE_KINDS if "2,000" not in kind])
def test_additive_tables_are_seldom_flagged(kind):
    """The benchmark measures the rates. This catches a test that has come badly adrift."""
    p_values = [compare(*additive_table(kind, seed)).p_value for seed in range(100, 130)]
    assert np.less(p_values, 0.05).sum() <= 4
    assert np.median(p_values) > 0.25 and min(p_values) < 0.5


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
    assert compare(x, f + bend(x) + noise).p_value < 0.01


@pytest.mark.parametrize(
    ("table", "pair", "r"),
    [
        ("ToothGrowth", ("supp", "dose"), 0.022),
        ("warpbreaks", ("wool", "tension"), 0.021),
        ("../../../data/whiteside", ("Insul", "Temp"), 0.00073),
    ],
)
def test_textbook_tables_give_rs_conclusions(table, pair, r, textbook):
    result = compare(*textbook(table))
    (row,) = result.pairs.itertuples()
    assert (row.first, row.second, row.interacts) == (*pair, True)
    assert r / 5 < row.p_value < 5 * r and result.adds_up_on is None


def test_box_and_coxs_wool_adds_up_in_logs(textbook):
    result = compare(*textbook("Wool"))
    pairs = result.pairs.set_index(["first", "second"])
    assert list(pairs.index[pairs.interacts]) == [("len", "amp"), ("len", "load")]
    assert pairs.p_value["amp", "load"] == pytest.approx(0.017 / 0.85, abs=0.001)
    assert result.adds_up_on == "log" and "logarithm of cycles" in result.verdict


def test_yatess_peas_have_no_pair(textbook):
    x, y = textbook("npk")
    result = compare(x.astype({"block": "category"}), y)
    p_values = result.pairs.set_index(["first", "second"]).p_value
    assert not result.interaction and not result.pairs.interacts.any()
    assert p_values["N", "K"] < p_values["N", "P"] < p_values["P", "K"]  # R: 0.17, 0.26, 0.86


def test_chicks_diets_matter_and_sham_ones_do_not(textbook):
    x, y = textbook("ChickWeight")
    assert compare(x.astype({"Diet": "category"}), y, group="Chick").interaction
    shams = (np.random.default_rng(seed).choice(list("abcd"), 51)[x.Chick] for seed in range(40))
    assert sum(compare(x.assign(Diet=sham), y, group="Chick").interaction for sham in shams) <= 4


def test_an_aliased_pair_is_said_to_be_untested():
    x = pd.DataFrame(np.indices((2, 2, 2)).reshape(3, -1).T.repeat(2, 0) * 2 - 1, columns=[*"ABC"])
    x["D"] = x.A * x.B * x.C
    result = compare(x, x.A + x.A * x.B + uniform(0, 16)[3])
    assert "cannot separate 1 pair" in result.verdict and result.pairs.p_value.isna().sum() == 1
    assert result.notes[-1].endswith(("untested: C and D.", "untested: A and B."))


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
