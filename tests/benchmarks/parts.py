"""What each part of `compare` buys, by switching it off, on tables that it was not made for."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
from scipy.stats import gmean

from benchmarks import planted
from benchmarks.public_tables import CHECKED_ON, drawn, folds
from benchmarks.timing import header, row
from gp_report import compare
from gp_report.own_table.inference import candidates, study
from gp_report.own_table.model import axes, blend, joint, search, terms

FOLDS = 2  # of the five, to save time
EXACT = 1e-3  # of the variance, added to each error: a few responses are formulas of the inputs
NONE = 1e-12  # a weight or a variance


def without_kernel(name):
    return [(blend, "KERNELS", {k: v for k, v in joint.KERNELS.items() if k != name})]


def flat(module, *names):
    return [
        (module, name, getattr(module, name)._replace(width=search.NOISE.width)) for name in names
    ]


def even_noise(model, outliers, fuller=None):
    return model


PREDICTING = {
    "The Matérn joint GP": without_kernel("Matérn"),
    "The rough joint GP": without_kernel("rough"),
    "Blending, against the best one alone": [
        (blend, "stacking_weights", lambda e: 1.0 * (np.arange(len(e.T)) == (e**2).sum(0).argmin()))
    ],
    "The allowance for picked pairs": [(blend, "_optimism", lambda model: 0)],
    "The link's scale": [(study, "LINK_GAIN", 1)],
    "Pairs that fail the test": [(study, "grow", lambda model, pairs: model)],
    "The joint GPs' priors": flat(joint, "NOISE", "TREND", "GAP"),
}
BOTH = {
    "A curve's rough part": [(terms, "ROUGH", terms.Hyperprior(NONE, 1.0))],
    "Drawing in a long tail": [(axes, "LONG_TAIL", np.inf)],
    "The priors on a curve's sizes": flat(terms, "LINE", "SMOOTH", "ROUGH", "LEVELS"),
    "The prior on its length scale": flat(terms, "LENGTH_SCALE"),
    "The priors on a surface": flat(terms, "SURFACE", "FADING"),
    "Uneven noise": [(study, "with_spread", even_noise)],
}
# Each of these can stand in for the others, so they are also switched off together.
SMALL = (
    "The allowance for picked pairs",
    "The joint GPs' priors",
    "A curve's rough part",
    "The priors on a surface",
)
PREDICTING["The allowance, the rough part, and the priors on joint GPs and surfaces"] = [
    change for name in SMALL for change in (PREDICTING | BOTH)[name]
]
TESTING = {
    "The plain product": [(candidates, "PRODUCT", NONE)],
    "The product of ranks": [(candidates, "RANKS", NONE)],
    "The corners": [(candidates, "CORNERS", NONE)],
}


def errors():
    def squares(x, y, x_test, truth):
        return np.mean((truth - compare(x, y).predict(x_test)) ** 2) + EXACT * truth.var()

    tables = ([*folds(name, formula)][:FOLDS] for name, formula in (CHECKED_ON | drawn()).items())
    return np.array([np.mean([squares(*fold) for fold in table]) for table in tables])


def passing(x, y):
    """As `planted.our_pairs`, without the time that sizes take."""
    result = compare(x, y)
    tests = filter(result.study.findings.passes, result.study.findings.pairs)
    return [{result.cases.inputs[j] for j in test.inputs} for test in tests]


def power():
    kinds = [(shape, uneven) for shape in planted.SHAPES for uneven in (False, True)]
    return np.mean([planted.rate(passing, planted.CHECKED_ON, *kind) for kind in kinds])


def main():
    header("Without", "Test error", "… on the worst table", "Power")
    base = errors()
    row("(nothing)", "", "", f"{power():.1%}")
    for name, changes in (PREDICTING | BOTH | TESTING).items():
        with ExitStack() as patches:
            for change in changes:
                patches.enter_context(patch.object(*change))
            cells = ["", "", "" if name in PREDICTING else f"{power():.1%}"]
            if name not in TESTING:
                ratios = errors() / base
                cells[:2] = f"{gmean(ratios) - 1:+.1%}", f"{ratios.max() - 1:+.1%}"
        row(name, *cells)
