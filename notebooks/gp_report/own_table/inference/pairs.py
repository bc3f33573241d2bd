"""The table of interactions: each one's size, share and evidence."""

from collections.abc import Iterable

import pandas as pd

from .selection import Findings
from .sizes import size_of
from .trials import Trial

MEASURES = ["size", "size_low", "size_high", "share", "p_value", "p_adjusted"]


def interaction_table(
    findings: Findings, trials: Iterable[Trial], inputs: list[str], places: list[str]
) -> pd.DataFrame:
    """A row for each trial, those that interact first, then by size. `places` head the names."""
    model, rows = findings.model, []
    variance = model.fitted.var()
    for trial in sorted(trials, key=lambda trial: trial.term.inputs):
        size = size_of(trial, model)
        share = size.estimate**2 / max(size.estimate**2, variance, 1e-300)
        evidence = trial.p_value, findings.adjusted(trial), findings.passes(trial)
        rows.append([*(inputs[j] for j in trial.term.inputs), *size, share, *evidence])
    table = pd.DataFrame(rows, columns=[*places, *MEASURES, "interacts"])
    table = table.astype(dict.fromkeys(MEASURES, float) | {"interacts": bool})
    return table.sort_values(["interacts", "size"], ascending=False, ignore_index=True)
