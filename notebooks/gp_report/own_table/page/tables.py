"""A comparison's tables: rounded to read, and unrounded as files."""

import numpy as np
import pandas as pd

from ...display.numerals import number, p_value, percent
from ...display.outputs import Files, Several, Table
from ...display.progress import each
from ..inference.comparison import Comparison
from ..inference.selection import LEVEL
from ..model.blend import BLEND
from ..model.terms import Absence, Curve
from .pictures import leading_pairs
from .scales import response_name

MOST_EFFECTS = 16  # on the page; the file has them all


def ranked_pairs(result: Comparison) -> Table | Several:
    shown = pd.concat([leading_pairs(result), result.triples])
    if shown.empty:
        return Several()
    names = [" × ".join(row.dropna()) for _, row in shown[["first", "second", "third"]].iterrows()]
    answers = np.select([shown.interacts, shown.p_value < LEVEL], ["yes", "perhaps"], "no sign")
    cells = {
        "interacts": answers,
        "adjusted p": [p_value(p).removeprefix("p ").removeprefix("= ") for p in shown.p_adjusted],
        "size": [number(size, 2) for size in shown["size"]],
        "95% interval": [
            f"{number(r.size_low, 2)} to {number(r.size_high, 2)}" for r in shown.itertuples()
        ],
        "share": list(map(percent, shown.share)),
    }
    return Table(
        pd.DataFrame(cells, names),
        "The size is the interaction's root mean square over the rows, and the share "
        "is its part of "
        "the fitted variance. The p-value is adjusted for how many were tested."
        + ' "Perhaps" marks a pair that would pass without that.'
        * ("perhaps" in answers),
    )


def effects(result: Comparison) -> Table | Several:
    """The strongest pair's, the way round that its sentence has them."""
    names = next(iter(result.interacting), [])
    if len(names) != 2 or not (contrast := result.contrast(*names)):
        return Several()
    input, by = (result.cases.columns[j] for j in (contrast.j, contrast.by))
    found = result.effects(input.name, by.name)
    if len(found) > MOST_EFFECTS:
        found = found[found.iloc[:, 0].isin(by.cells(contrast.settings))][:MOST_EFFECTS]
    settings, *levels = (column.astype(str) for _, column in found.iloc[:, :-3].items())
    rows = f"{by.name} = " + settings.str.removesuffix(".0" * by.is_number)
    caption = f"The average slope along {input.name}"
    if levels:
        first = input.label(result.study.data.axes[contrast.j].values[0])
        rows, caption = rows + ": " + levels[0], f"The difference from {input.name} = {first}"
    cells = {
        "effect": list(map(number, found.estimate)),
        "95% interval": [f"{number(r.low)} to {number(r.high)}" for r in found.itertuples()],
    }
    return Table(
        pd.DataFrame(cells, list(rows)),
        f"{caption}, in the units of {result.cases.response}. Each is averaged over all the rows, "
        f"with {by.name} set to that value.",
    )


def errors(result: Comparison) -> Table:
    scores = result.scores
    cells = {
        name: {
            "MSE": str(scores.mse(name)),
            "less the blend's": "" if name == BLEND else str(scores.difference(name, BLEND)),
        }
        for name in dict.fromkeys([BLEND, *scores.residuals])
    }
    method = "on the test rows" if result.test else "by cross-validation"
    if result.leaves_one_out:
        method = "leaving out one row at a time, at the hyperparameters that all the rows chose"
    return Table(
        pd.DataFrame(cells).T,
        f"Mean squared error (MSE) ± its standard error, {method}. The blend makes "
        "the predictions; "
        "the rest are simpler models, for comparison.",
    )


def hyperparameters(result: Comparison) -> Table:
    model, rows = result.study.findings.model, {}
    for term in (term for term in model.terms if term.hyperpriors):
        hypers = np.exp(model.hypers_of(term))
        cells = {"sd": number(model.scale * hypers[0] ** 0.5, 2)}
        if isinstance(term, Curve):
            larger = 2 + 2 * hypers[2::2].argmax()  # of its smooth parts, if it has two
            line, rough, smooth = (
                number(model.scale * hypers[k] ** 0.5, 2) for k in (0, 1, larger)
            )
            cells = {
                "sd": smooth,
                "length scale": percent(hypers[larger + 1]),
                "line's sd": line,
                "roughness": rough,
            }
        name = " × ".join(result.cases.inputs[j] for j in term.inputs)
        rows[f"{name} is missing" if isinstance(term, Absence) else name] = cells
    return Table(
        pd.DataFrame.from_dict(rows, orient="index"),
        f"Each term's prior standard deviations (sd), in {response_name(result)}. A length scale "
        "is a share of the input's range, which for a long tail may be drawn in.",
    )


def files(result: Comparison) -> Files:
    predictions = result.held_out.rename_axis("line").reset_index()
    tables = {"results": result.table.reset_index(), "pairs": result.pairs}
    tables |= {"triples": result.triples} if len(result.triples) else {}
    return Files(**tables, effects=_effects(result), predictions=predictions)


def _effects(result: Comparison) -> pd.DataFrame:
    """Each input's effect; then, in each pair that interacts, each one's by the other."""
    axes = zip(result.cases.inputs, result.study.data.axes, strict=True)
    asked: list[list[str]] = [[name] for name, axis in axes if len(axis.values) > 1]
    asked += [n for names in result.interacting if len(names) == 2 for n in (names, names[::-1])]
    parts = []
    for input, *by in each(asked, "Estimating effects"):
        found = result.effects(input, *by)
        keys = [column.astype(str) for _, column in found.iloc[:, :-3].items()]
        cells = {
            "input": input,
            "level": keys[-1] if len(keys) > len(by) else "",
            "by": by[0] if by else "",
            "by_value": keys[0] if by else "",
        }
        parts.append(found.iloc[:, -3:].assign(**cells)[[*cells, *found.columns[-3:]]])
    return pd.concat(parts, ignore_index=True)
