"""`compare`: does the response add up over its inputs, and if not, which of them interact?"""

from collections.abc import Collection
from typing import Any

lazy from matplotlib.figure import Figure

from ..reading.cases import Cases
from .inference.comparison import Comparison
from .inference.study import Study
from .model.response import Response
lazy from .page import plots


def compare(
    x: Any,
    y: Any,
    x_test: Any = None,
    y_test: Any = None,
    group: Any = None,
    keep: Collection[str] = (),
    *,
    time: Any = None,
    weights: Any = None,
    exposure: Any = None,
    pairs: Collection[Collection[str]] | None = None,
    scale: str | None = None,
    missing: Collection[float | str] | None = None,
) -> Result:
    """Fit y (n,) on the table x (n, p), and test each pair of inputs for interaction.

    Errors are measured on the test cases if they are given, and otherwise by cross-validation.
    `keep` names columns to use even if they look like identifiers. The next four are each a value
    for each row, or the name of a column:

    group: its subject, site or batch.
    time: when it was observed. The noise may be correlated along this.
    weights: a share's number of trials, or else how many identical cases the row stands for.
    exposure: what its count is in proportion to. Predictions are then of the rate per unit.

    `pairs`, such as [("a", "b")], are the only ones to test. `scale` is the one on which to test:
    "recorded", "log" or "log odds".

    `missing` are the values that stand for a missing one, wherever they are. By default they are
    99, 999, 9999 and so on, of either sign, where they lie beyond the rest of their column.
    """
    if (x_test is None) != (y_test is None):
        raise ValueError("give both x_test and y_test, or neither")
    cases = Cases.of(x, y, group, keep, missing, time=time, weights=weights, exposure=exposure)
    test = None if x_test is None else cases.test_cases(x_test, y_test)
    response = Response.of(cases.y, cases.roles, scale)
    return Result(Study(cases, response, cases.pairs_named(pairs)), test)


class Result(Comparison):
    """A comparison that can show itself."""

    def plot(self, first: str | None = None, second: str | None = None) -> Figure:
        """How two inputs act together, or one by itself. With neither, the main finding."""
        return plots.plot(self, [name for name in (first, second) if name is not None])

    def _repr_html_(self) -> str:
        return plots.summary(self)
