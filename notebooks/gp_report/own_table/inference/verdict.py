"""The answer in words, and the notes on how it was reached."""

import numpy as np
import pandas as pd

from ...display.numerals import counted, exact, listed, number, p_value
from ...reading.cases import Cases
from ..model.axes import MAX_LEVELS
from .selection import LEVEL
from .study import Study
from .trials import FEW_GROUPS


def verdict(cases: Cases, study: Study, pairs: pd.DataFrame, triples: pd.DataFrame) -> str:
    if pairs.empty:
        return f"With {cases.inputs[0]} as the only input, there is nothing to interact."
    if not (untested := int(pairs.p_value.isna().sum())) < len(pairs) and triples.empty:
        return (
            "This design cannot separate an interaction from the inputs' own effects and the "
            "noise. That needs more combinations of the inputs, or repeats of them."
        )
    found, p = pairs[pairs.interacts], p_value(study.findings.p_value)
    names = [f"{pair.first} and {pair.second}" for pair in found.itertuples()]
    threes = listed(" × ".join(row[:3]) for row in triples.to_numpy()) if len(triples) else ""
    if len(names) == 1:
        moves = _moves(cases, study, found["size"].iloc[0])
        sentences = [f"{names[0]} interact ({p}): beyond their separate effects they move {moves}."]
    elif names:
        sentences = [
            f"{len(names)} pairs of inputs interact ({p}): {'; '.join(names)}.",
            "Beyond its inputs' separate effects, the first pair moves "
            f"{_moves(cases, study, found['size'].iloc[0])}.",
        ]
    elif threes:
        moves = _moves(cases, study, triples["size"].iloc[0])
        sentences = [f"The interaction is three-way, in {threes} ({p}), and moves {moves}."]
        sentences.append("No pair is seen to interact by itself.")
    else:
        sentences = [
            f"There is no clear evidence that the inputs interact ({p}), though a weak interaction "
            "could go unseen: one could move "
            f"{_moves(cases, study, pairs.size_high.max(), 'up to')}."
        ]
    if names and threes:
        sentences.append(f"There is also three-way interaction in {threes}.")
    if study.in_logs and study.adds_up_in_logs:
        nearly = "nearly" if study.in_logs.p_value < LEVEL else "appear to"
        sentences.append(
            f"In the logarithm of {cases.response} the inputs {nearly} add up "
            f"({p_value(study.in_logs.p_value)}), as effects that multiply do."
        )
    if untested:
        sentences.append(f"The design cannot separate {counted(untested, 'pair')}: see the notes.")
    return " ".join(sentences)


def _moves(cases: Cases, study: Study, size: float, about: str = "about") -> str:
    model, amount = study.findings.model, f"by {about} {number(size, 2)} (root mean square"
    if model.outcomes is not None:
        return f"the log odds of {cases.outcome} {amount})"
    return f"{cases.response} {amount}, in its own units; the noise is {number(model.noise_sd, 2)})"


def notes(cases: Cases, study: Study) -> list[str]:
    """What the fit left out, or had to allow for."""
    said, design = [], study.findings.model.design
    for j, column in enumerate([*cases.columns, cases.target]):
        if rows := [row for row, wild in study.wild.items() if wild == j]:
            values = np.unique((cases.y if column is cases.target else cases.x[:, j])[rows])
            shown = f" ({listed(map(exact, values))})" * (not column.is_date)
            said.append(
                f"Left out {cases.places(rows)}: {column.name}{shown} lies far beyond all its "
                "other values, as a slip or a code for missing would."
            )
        if len(column.levels or []) > MAX_LEVELS:
            said.append(f"Only the {MAX_LEVELS} commonest levels of {column.name} are told apart.")
    said += [
        f"Left out {cases.places([row])}: {cases.response} ({exact(cases.y[row])}) is far from "
        "what the other rows predict there, so one of the row's cells may be a slip."
        for row, wild in study.wild.items()
        if wild is None
    ]
    untested = (trial.term.inputs for trial in study.findings.pairs if np.isnan(trial.p_value))
    if names := [" and ".join(cases.inputs[j] for j in pair) for pair in untested]:
        more = f"; and {len(names) - 12} more" * (len(names) > 12)
        said.append(
            "The design cannot separate these pairs from the other effects or the noise, so they "
            f"are untested: {'; '.join(names[:12])}{more}."
        )
    if design.groups is not None:
        count = len(design.group_starts)
        said.append(
            f"The rows come in {count:,} groups, within which the noise has a correlation of "
            f"about {design.correlation:.1f}. The tests allow for that."
            + " So few groups say little of an input that is fixed within each."
            * (count < FEW_GROUPS)
        )
    elif design.correlation > 0.2:
        said.append(
            f"The noise in neighbouring rows has a correlation of about {design.correlation:.1f}. "
            "The tests allow for that. If the rows come from subjects or sites, give the group."
        )
    return said
