"""`compare` as a scikit-learn estimator. Nothing else here needs scikit-learn."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from gp_helpers import Array

from .result import compare

ARRAYS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class InteractionRegressor(RegressorMixin, BaseEstimator):
    """After `fit`, `result_` is what `compare` returns.

    The parameters are that function's. Give `group`, `time`, `weights` and `exposure` as names of
    columns, so that they follow their rows into each fold.
    """

    def __init__(
        self,
        *,
        group: str | None = None,
        time: str | None = None,
        weights: str | None = None,
        exposure: str | None = None,
        keep: Collection[str] = (),
        pairs: Collection[Collection[str]] | None = None,
        scale: str | None = None,
        missing: Collection[float | str] | None = None,
    ) -> None:
        self.group, self.time, self.weights, self.exposure = group, time, weights, exposure
        self.keep, self.pairs, self.scale, self.missing = keep, pairs, scale, missing

    def fit(self, X: Any, y: Any) -> Self:
        if is_table := _is_table(X):
            validate_data(self, X, y, skip_check_array=True)
        else:
            X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2, **ARRAYS)
        # scikit-learn matches rows by position, and a pipeline's steps may renumber them.
        name, y = getattr(y, "name", None), column_or_1d(y, dtype=np.float64, warn=True)
        self.result_ = compare(X, _named(y, name, X) if is_table else y, **self.get_params())
        return self

    def predict(self, X: Any) -> Array:
        """Means. Given an exposure they are counts, as y is, and not rates."""
        check_is_fitted(self)
        checks = {"skip_check_array": True} if _is_table(X) else ARRAYS
        X = validate_data(self, X, reset=False, **checks)
        return self.result_.predict(X) * self.result_.cases.roles_of(X, "X").get("exposure", 1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _is_table(X: Any) -> bool:
    """A table goes to `compare` as it is, with its categories and dates."""
    return hasattr(X, "columns")


def _named(y: Array, name: str | None, X: Any) -> Any:
    return pd.Series(y, X.index if isinstance(X, pd.DataFrame) else None, name=name)
