"""How the blend weighs its members."""

from types import SimpleNamespace

import numpy as np
import pytest

from gp_report import compare
from gp_report.own_table.model.blend import Exponential
from references import sample


def test_a_model_of_the_logarithm_predicts_the_mean_and_not_the_median():
    y = np.random.default_rng(0).lognormal(0, 1, 20_000)
    in_logs = SimpleNamespace(predict=lambda x: np.zeros(len(x)))
    mean = Exponential(in_logs, np.zeros(len(y)), y).predict(np.zeros((1, 1)))
    assert mean == pytest.approx(np.exp(0.5), rel=0.03)


def test_the_sum_of_terms_counts_for_less_where_it_has_no_rows():
    x, y = sample(200, interaction=1)
    blend = compare(x, y).chosen
    blend.weights = {"sum of terms": 0.5, "zero": 0.5}
    zero = SimpleNamespace(predict=lambda x: np.zeros(len(x)))
    blend.members = {"sum of terms": blend.main, "zero": zero}
    places = np.array([[0.3, 0.3], [1.5, 1.5]])
    amid, beyond = blend.predict(places) / blend.main.predict(places)
    assert amid == pytest.approx(0.5, abs=0.03) and beyond < 0.25
