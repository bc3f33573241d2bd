"""What an analyst would otherwise fit to a table. Each returns its seconds and its predictions."""

import time

from benchmarks.in_r import rscript
from benchmarks.peer_environment import call_there


def _timed(model, x, y, x_test):
    start = time.perf_counter()
    means = model.fit(x, y).predict(x_test)
    return time.perf_counter() - start, means


def ebm(x, y, x_test):
    from interpret.glassbox import ExplainableBoostingRegressor

    return _timed(ExplainableBoostingRegressor(), x, y, x_test)


def boosting(x, y, x_test):
    from sklearn.ensemble import HistGradientBoostingRegressor

    model = HistGradientBoostingRegressor(categorical_features="from_dtype", random_state=0)
    return _timed(model, x, y, x_test)


def _catboost(x, y, x_test):
    from catboost import CatBoostRegressor

    categories = list(x.select_dtypes("category"))
    model = CatBoostRegressor(cat_features=categories, verbose=False, allow_writing_files=False)
    return _timed(model, x, y, x_test)


def catboost(x, y, x_test):
    return call_there(_catboost, x, y, x_test)


def mgcv(x, y, x_test):
    ((seconds, *means),) = rscript("additive.R", [x.assign(response=y), x_test])
    return seconds, means


PEERS = {"EBM": ebm, "CatBoost": catboost, "boosting": boosting, "mgcv": mgcv}
