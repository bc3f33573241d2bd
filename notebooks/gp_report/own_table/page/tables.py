"""A comparison's tables: rounded to read, and unrounded as files."""

import numpy as np
import pandas as pd

from ...display.numerals import number, p_value, percent
from ...display.outputs import Files, Several, Table
from ..inference.comparison import Comparison
from ..model.blend import BLEND
from ..model.terms import Absence, Curve
from .pictures import leading_pairs
from .scales import response_name


def ranked_pairs(result: Comparison) -> Table | Several:
    shown = pd.concat([leading_pairs(result), result.triples])
    if shown.empty:
        return Several()
    names = [" × ".join(row.dropna()) for _, row in shown[["first", "second", "third"]].iterrows()]
    cells = {
        "interacts": np.where(shown.interacts, "yes", "unclear"),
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
        "the fitted variance. The p-value is adjusted for how many were tested.",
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
    return Files(results=result.table.reset_index(), pairs=result.pairs, predictions=predictions)
