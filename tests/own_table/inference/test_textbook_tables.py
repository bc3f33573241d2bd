"""R's classic tables lead to R's conclusions. Its p-values are from `anova`, or mgcv's `ti`."""

import numpy as np
import pytest

from gp_report import compare


def p_values(result):
    return result.pairs.set_index(["first", "second"]).p_value


@pytest.mark.parametrize(
    ("table", "pair", "r"),
    [
        ("ToothGrowth", ("supp", "dose"), 0.022),
        ("warpbreaks", ("wool", "tension"), 0.021),
        ("Puromycin", ("conc", "state"), 0.003),
        ("../../../data/whiteside", ("Insul", "Temp"), 0.00073),
    ],
)
def test_the_one_pair_interacts(table, pair, r, textbook):
    (row,) = compare(*textbook(table)).pairs.itertuples()
    assert (row.first, row.second, row.interacts) == (*pair, True)
    assert r / 10 < row.p_value < 10 * r


def test_workers_differ_by_machine(textbook):
    x, y = textbook("Machines")
    assert compare(x.astype("category"), y).p_value < 1e-10  # R, with even noise: 2e-17


def test_horsepower_counts_for_more_in_later_cars(textbook):
    result = compare(*textbook("Auto"))
    assert result.interaction and p_values(result)["horsepower", "year"] < 0.002  # R: 1.4e-4
    assert "horsepower and year" in result.verdict


@pytest.mark.parametrize(
    ("table", "names"), [("trees", "Girth and Height"), ("mtcars", "wt and hp")]
)
def test_a_product_and_curves_can_fit_alike(table, names, textbook):
    result = compare(*textbook(table))
    assert not result.interaction and "too few to say" in result.verdict
    assert f"cannot tell an interaction from curvature: a product of {names}" in result.verdict


def test_claims_add_up_in_log_rates(textbook):
    x, y = textbook("Insurance")
    result = compare(x.astype({"District": "category"}), y, exposure="Holders")
    assert not result.interaction and "log rate of Claims" in result.verdict
    assert result.cases.inputs == ["District", "Group", "Age"]
    assert sorted(result.pairs.p_value) == pytest.approx([0.31, 0.61, 0.68], abs=0.2)
    assert result.predict(x) @ x.Holders == pytest.approx(y.sum(), rel=0.01)
    assert result.interval(x).min() >= 0 and result.held_out.low.min() >= 0


def test_admissions_are_the_same_as_counts_or_as_applicants(textbook):
    x, y = textbook("UCBAdmissions")
    counted, rows = compare(x, y, weights="Freq"), x.index.repeat(x.Freq)
    listed = compare(x.loc[rows, ["Gender", "Dept"]], y[rows])
    assert 0.0011 / 3 < counted.p_value < 0.0011 * 3
    assert listed.p_value == pytest.approx(counted.p_value, rel=0.02)
    assert listed.predict(x) == pytest.approx(counted.predict(x), abs=1e-3)
    assert counted.table.mse["blended GP"] == pytest.approx(
        listed.table.mse["blended GP"], rel=0.01
    )


def test_box_and_coxs_wool_adds_up_in_logs(textbook):
    result = compare(*textbook("Wool"))
    first = result.pairs.iloc[0]
    assert (first["first"], first.second, first.interacts) == ("len", "amp", True)
    assert result.adds_up_on == "log"
    assert result.verdict.startswith("The inputs appear to add up in the logarithm of cycles")


def test_yatess_peas_have_no_pair(textbook):
    x, y = textbook("npk")
    result = compare(x.astype({"block": "category"}), y)
    found = p_values(result)
    assert not result.interaction and not result.pairs.interacts.any()
    assert found["N", "K"] < found["N", "P"] < found["P", "K"]  # R: 0.17, 0.26, 0.86


def test_chicks_diets_matter_and_sham_ones_do_not(textbook):
    x, y = textbook("ChickWeight")
    assert compare(x.astype({"Diet": "category"}), y, group="Chick").interaction
    shams = (np.random.default_rng(seed).choice(list("abcd"), 51)[x.Chick] for seed in range(40))
    assert sum(compare(x.assign(Diet=sham), y, group="Chick").interaction for sham in shams) <= 4
