"""Effects and means agree with least squares, and their intervals hold the truth."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import t as student
from sklearn.linear_model import LinearRegression, LogisticRegression

from gp_report import compare, load_columns
from known_effects import KINDS, coverage, linear, subjects
from recipes import claims, uniform, with_gaps

LIMITS = ["estimate", "low", "high"]


def test_whitesides_slopes_are_rs(root):
    result = compare(*load_columns(root / "data/whiteside.csv"))
    found = result.effects("Temp", by="Insul")
    assert list(found) == ["Insul", *LIMITS] and list(found.Insul) == ["After", "Before"]
    assert_allclose(found[LIMITS], [[-0.278, -0.324, -0.232], [-0.393, -0.438, -0.348]], atol=0.015)
    after, before = -found.estimate
    assert result.verdict.endswith(
        f"For each unit of Temp, Gas falls by {before:.2f} where Insul is Before, and by "
        f"{after:.2f} where it is After."
    )


def test_factorial_tables_give_their_cell_means(textbook):
    found = compare(*textbook("warpbreaks")).means("tension", by="wool")
    assert list(found) == ["tension", "wool", *LIMITS] and "".join(found.tension) == "HLMHLM"
    assert_allclose(found.estimate, [24.6, 44.6, 24.0, 18.8, 28.2, 28.8], atol=0.3)
    found = compare(*textbook("ToothGrowth")).effects("supp", by="dose")
    assert list(found) == ["dose", "supp", *LIMITS] and list(found.dose) == [0.5, 1, 2]
    assert_allclose(found.estimate, [-5.25, -5.93, 0.08], atol=0.02)


def test_a_pair_that_fails_the_test_still_has_slopes_of_its_own():
    gaps = []
    for seed in range(12):
        x, y, *_ = linear(seed)
        if (result := compare(x, y)).interaction:
            continue
        X = np.c_[x.a * (x.b == "p"), x.a * (x.b == "q"), x.b == "q", x.c, np.ones(len(x))]
        slopes, (squares,), *_ = np.linalg.lstsq(X, y)
        reach = student.ppf(0.975, 75) * np.sqrt(squares / 75 * np.linalg.inv(X.T @ X).diagonal())
        found = result.effects("a", by="b")
        gaps.append((found.estimate - slopes[:2]) / reach[:2])
        assert_allclose(found.high - found.estimate, reach[:2], rtol=0.4)
    assert len(gaps) > 5 and np.abs(gaps).max() < 1 and np.median(np.abs(gaps)) < 0.15


def test_rows_count_equally_whatever_their_level():
    """Level q is seen only at small a, where the curve is steep. Its slope is still over all."""
    _, x, _, noise = uniform(0, 600)
    x["b"] = np.where((x.a < 0.5) & (x.b < 0.5), "q", "p")
    found = compare(x, 3 * x.a + x.b.eq("q") + noise / 10).means("b")
    assert_allclose(found.estimate, 3 * x.a.mean() + np.array([0, 1]), atol=0.03)


def test_two_outcomes_give_a_logistic_regressions_average_slope():
    rng, x, *_ = uniform(0, 3000)
    y = rng.random(3000) < 1 / (1 + np.exp(2 - 3 * x.a - x.b))
    theirs = LogisticRegression(C=np.inf).fit(x, y)
    slope = theirs.coef_[0, 0] * theirs.predict_proba(x).prod(1).mean()
    assert compare(x, y).effects("a").estimate[0] == pytest.approx(slope, abs=0.03)
    assert compare(x, 5 + 2 * y).effects("a").estimate[0] == pytest.approx(2 * slope, abs=0.06)


def test_weights_are_repeated_rows_and_limits_stay_in_range(textbook):
    x, y = textbook("UCBAdmissions")
    found = compare(x, y, weights="Freq").means("Gender", by="Dept")
    rejected = (x.Freq * y.eq("Rejected")).groupby([x.Dept, x.Gender]).sum()
    assert_allclose(found.estimate, rejected / x.groupby(["Dept", "Gender"]).Freq.sum(), atol=0.01)
    assert found.low.min() > 0 and found.high.max() < 1


def test_given_an_exposure_the_means_are_rates():
    x, y, keywords = claims(0)
    found = compare(x, y, **keywords).means("a")
    rates = np.exp(np.sin(5 * found.a)) * np.exp(np.cos(4 * x.b)).mean()
    assert np.mean(found.estimate / rates) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("kind", KINDS)
def test_intervals_hold_the_truth(kind):
    assert np.mean([coverage(kind, seed) for seed in range(12)]) > 0.86


def test_subjects_own_slopes_widen_the_interval_as_a_t_test_of_them_does():
    x, y, _, keywords = subjects(0)
    found = compare(x, y, **keywords).effects("a", by="b").iloc[0]
    own = [
        LinearRegression().fit(rows[["a"]], y[rows.index]).coef_[0]
        for _, rows in x[x.b == "p"].groupby(keywords["group"][x.b == "p"])
    ]
    reach = student.ppf(0.975, 14) * np.std(own, ddof=1) / np.sqrt(15)
    assert found.high - found.estimate == pytest.approx(reach, rel=0.15)


def test_a_combination_with_no_rows_gets_a_wide_interval(textbook):
    x, y = textbook("warpbreaks")
    kept = (x.wool != "B") | (x.tension != "H")
    found = compare(x[kept], y[kept]).means("tension", by="wool")
    widths = (found.high - found.low).to_numpy()
    assert widths[3] > 3 * np.delete(widths, 3).max()


def test_gaps_dates_and_awkward_names():
    x, y = with_gaps(0, p=3)
    days = (100 * uniform(1, 300)[1].a).round()
    x = x.rename(columns={"c": "low"}).assign(day=pd.Timestamp("2020") + pd.to_timedelta(days, "D"))
    result = compare(x, y + days / 50)
    found = result.effects("day", by="low")
    assert list(found) == ["low (input)", *LIMITS]
    assert_allclose(found.estimate, 0.02, atol=0.008)
    assert result.means("day").day.dt.year.eq(2020).all()
    found = result.effects("b").iloc[0]
    assert found.low < -4 * np.sin(4 * x.b).mean() < found.high


@pytest.mark.parametrize(("names", "message"), [("z", "no column 'z'"), ("aa", "two different")])
def test_bad_names_are_refused(names, message):
    _, x, f, noise = uniform(0, 40)
    result = compare(x, f + noise)
    for method in result.effects, result.means, result.plot:
        with pytest.raises(ValueError, match=message):
            method(*names)


def test_the_sentence_steps_over_no_peak(ethanol):
    assert re.search(r"unit of C, NOx rises .* E is 0\.6.* is 0\.9.* is 1\.2", ethanol.verdict)
    _, x, _, noise = uniform(0, 500)
    verdict = compare(x, 3 * np.sin(np.pi * x.a) * np.sin(np.pi * x.b) + noise).verdict
    start, end = map(float, re.search(r"goes from (\S+) to (\S+),", verdict).groups())
    assert end < 0.6 or start > 0.4
