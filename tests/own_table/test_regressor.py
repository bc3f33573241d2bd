"""`InteractionRegressor` behaves as scikit-learn expects, and nothing else needs scikit-learn."""

import subprocess
import sys

import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from gp_report import InteractionRegressor, compare
from recipes import claims, uniform


@parametrize_with_checks([InteractionRegressor()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_table_keeps_its_names_and_categories(textbook):
    x, y = textbook("ToothGrowth")
    fitted = InteractionRegressor().fit(x, y)
    assert fitted.result_.verdict == compare(x, y).verdict
    assert list(fitted.feature_names_in_) == list(x)
    scores = cross_val_score(
        InteractionRegressor(), x, y, cv=KFold(3, shuffle=True, random_state=0)
    )
    assert scores.mean() > 0.6


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_it_ends_a_pipeline(output):
    _, x, f, noise = uniform(0, 120)
    y = f + 4 * x.a * x.b + noise
    pipeline = make_pipeline(StandardScaler().set_output(transform=output), InteractionRegressor())
    expected = r2_score(y[:40], compare(x[40:], y[40:]).predict(x[:40]))
    assert cross_val_score(pipeline, x, y, cv=3)[0] == pytest.approx(expected, abs=0.01)
    assert pipeline.fit(x, y)[-1].result_.interaction


def test_given_an_exposure_it_predicts_counts():
    x, y, keywords = claims(0)
    x = x.assign(years=keywords["exposure"])
    fitted = InteractionRegressor(exposure="years").fit(x, y)
    assert_allclose(fitted.predict(x), fitted.result_.predict(x) * x.years)


def test_the_rest_works_without_scikit_learn():
    program = """
import sys; sys.modules["sklearn"] = None
from gp_report import *
print(compare(*load_columns("data/whiteside.csv")).effects("Temp").shape)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "(1, 3)"
