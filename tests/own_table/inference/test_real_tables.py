"""What real tables bring: categories, replicates, identifiers and many inputs."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from gp_report import compare
from recipes import planted_pairs, two_by_two, uniform


def flagged(result):
    found = result.pairs[result.pairs.interacts]
    return sorted(found["first"] + found.second)


@pytest.mark.parametrize("form", [str, "category", bool, object])
def test_a_category_can_set_a_slope(form):
    rng, x, f, noise = uniform(1)
    up = rng.random(len(x)) < 0.5
    x["s"] = pd.Series(up if form is bool else np.where(up, "up", "down")).astype(form)
    result = compare(x, f + np.where(up, 1, -1) * x.a + noise)
    assert flagged(result) == ["as"] and result.verdict.startswith("a and s interact")
    assert np.std(result.predict(x) - f - np.where(up, 1, -1) * x.a) < 0.12


def test_an_unseen_level_predicts_as_the_average_level():
    rng, x, f, noise = uniform(1)
    x["site"] = rng.choice(["north", "south", "east"], len(x), p=[0.5, 0.3, 0.2])
    result = compare(x, f + x.site.map({"north": 0, "south": 2, "east": 5}) + noise)
    at = {site: result.predict(x.assign(site=site)).mean() for site in [*x.site.unique(), "west"]}
    assert at["west"] == pytest.approx(x.site.map(at).mean(), abs=0.1)
    widths = [np.ptp(result.interval(x[:1].assign(site=site))) for site in ("north", "west")]
    assert widths[1] > 3 * widths[0]


@pytest.mark.parametrize("planted", [["be"], ["ac", "be"]])
def test_the_planted_pairs_are_named_and_no_others(planted):
    result = compare(*planted_pairs(0, planted))
    pairs, top = result.pairs, result.pairs[: len(planted)]
    assert (
        " ".join(pairs) == "first second size size_low size_high share p_value p_adjusted interacts"
    )
    assert len(pairs) == 15 and flagged(result) == planted and top.interacts.all()
    assert pairs["size"].is_monotonic_decreasing
    assert_allclose(top["size"], 0.3, atol=0.04)
    assert (top.size_low < top["size"]).all() and (top.size_high - top.size_low).between(
        0.04, 0.12
    ).all()
    assert_allclose(top.share, 0.3**2 / result.predict(result.cases.x).var(), rtol=0.25)
    assert_allclose(pairs.p_adjusted, (15 * pairs.p_value).clip(upper=1))
    assert (pairs.size_low[pairs.p_value > 0.05] == 0).all()
    for row in pairs.itertuples():
        assert (f"{row.first} and {row.second}" in result.verdict) == row.interacts


def test_a_three_way_interaction_seldom_blames_a_pair():
    tables = (uniform(seed, p=3) for seed in range(20))
    results = [compare(x, f + 16 * (x - 0.5).prod(axis=1) + noise) for _, x, f, noise in tables]
    alone = [result for result in results if not flagged(result)]
    assert len(alone) >= 17 and all(len(result.triples) == 1 for result in results)
    assert all("three-way, in a × b × c" in result.verdict for result in alone)


def test_effects_that_multiply_add_up_in_logs():
    _, x, f, noise = uniform(2)
    result = compare(x, np.exp(f + noise / 3))
    assert result.interaction and result.adds_up_on == "log" and "logarithm of y" in result.verdict
    assert_allclose(result.predict(x), np.exp(f), rtol=0.15)
    assert compare(x, np.exp(f + 2 * x.a * x.b + noise / 3)).adds_up_on is None


@pytest.mark.parametrize("interaction", [0, 2])
def test_a_replicated_two_by_two(interaction):
    assert compare(*two_by_two(1, interaction)).interaction == bool(interaction)


def test_identifiers_and_constants_stay_out_unless_kept():
    _, x, f, noise = uniform(1)
    table = x.assign(y=f + noise).sort_values("y")
    x = table[["a", "b"]].assign(id=np.arange(1, 251), name=[f"n{i}" for i in range(250)], one=1)
    result = compare(x, table.y)
    assert result.cases.inputs == ["a", "b"] and len(result.notes) == 3
    assert all("To keep it" in note for note in result.notes)
    assert np.std(result.predict(x) - f[table.index]) < 0.1  # the sorting is not taken for time
    assert compare(x, table.y, keep=["id"]).cases.inputs == ["a", "b", "id"]


def test_polars_tables_keep_their_names():
    x, y = two_by_two(1, 2)
    table = pl.DataFrame({"heat": list(x.heat), "stir": list(x.stir), "gain": y})
    result = compare(table.drop("gain"), table["gain"])
    assert result.verdict == compare(x, pd.Series(y, name="gain")).verdict
    assert_allclose(result.predict(table), result.predict(x))


def test_a_table_of_several_blocks_uses_every_row():
    x, y = planted_pairs(0, ["ab"], n=9000, p=3)
    result = compare(x, y)
    assert flagged(result) == ["ab"] and result.study.findings.model.posterior.n == 9000
    assert np.std(y - result.predict(x)) == pytest.approx(0.3, abs=0.01)
