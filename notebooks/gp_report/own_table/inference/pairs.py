"""The table of interactions: each one's size, share and evidence."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .selection import Findings, Test
from .sizes import size_of

MEASURES = ["size", "size_low", "size_high", "share", "p_value", "p_adjusted"]


def interaction_table(
    findings: Findings, tests: Iterable[Test], inputs: list[str], places: list[str]
) -> pd.DataFrame:
    """A row for each test, those that interact first, then by size. `places` head the names."""
    model, rows = findings.model, []
    variance = float(np.cov(model.fitted, aweights=model.counts, bias=True))
    for test in sorted(tests, key=lambda test: test.inputs):
        size = size_of(test, model)
        share = size.estimate**2 / (max(size.estimate**2, variance) or 1.0)
        evidence = test.p_value, findings.adjusted(test), findings.passes(test)
        rows.append([*(inputs[j] for j in test.inputs), *size, share, *evidence])
    table = pd.DataFrame(rows, columns=[*places, *MEASURES, "interacts"])
    table = table.astype(dict.fromkeys(MEASURES, float) | {"interacts": bool})
    return table.sort_values(["interacts", "size"], ascending=False, ignore_index=True)
