"""What an analyst would otherwise fit to a table. Each returns its seconds and its predictions."""

import time

from interpret.glassbox import ExplainableBoostingRegressor
from sklearn.ensemble import HistGradientBoostingRegressor

from benchmarks.in_r import rscript


def _timed(model, x, y, x_test):
    start = time.perf_counter()
    means = model.fit(x, y).predict(x_test)
    return time.perf_counter() - start, means


def ebm(x, y, x_test):
    return _timed(ExplainableBoostingRegressor(), x, y, x_test)


def boosting(x, y, x_test):
    model = HistGradientBoostingRegressor(categorical_features="from_dtype", random_state=0)
    return _timed(model, x, y, x_test)


def mgcv(x, y, x_test):
    ((seconds, *means),) = rscript("additive.R", [x.assign(response=y), x_test])
    return seconds, means


PEERS = {"EBM": ebm, "boosting": boosting, "mgcv": mgcv}
