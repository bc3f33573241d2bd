"""`compare`: does the response add up over its inputs, or do they interact?"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gp_helpers import Array

from ..fitting.fits import ADDITIVE, COMBINED, NON_ADDITIVE, SPLINE, Fit, fit_gps
from ..fitting.scores import Scores
from ..fitting.search import sample_rows
from ..fitting.spline import Spline
from ..numerals import number, p_value
from ..progress import progress
from ..reading.cases import Cases
from .interaction import LEVEL, interaction_p_value
from .joint_effect import JointEffect
from .model_table import results_table

FOLDS = 5


def compare(x: Any, y: Any, x_test: Any = None, y_test: Any = None) -> "Comparison":
    """Fit three Gaussian processes and a spline to x (n, p) and y (n,), and test for interaction.

    Errors are measured on the test cases if they are given, and otherwise by cross-validation.
    """
    if (x_test is None) != (y_test is None):
        raise ValueError("give both x_test and y_test, or neither")
    cases = Cases.of(x, y)
    return Comparison(cases, None if x_test is None else cases.test_cases(x_test, y_test))


class Comparison:
    def __init__(self, cases: Cases, test: tuple[Array, Array] | None) -> None:
        self.cases, self.test, self.notes = cases, test, cases.notes
        self.fits: dict[str, Fit] = {}
        self.p_value, self.joint = 1.0, None
        with progress(4, "Fitting") as bar:
            for fit in fit_gps(cases.x, cases.y):
                self.fits[fit.name] = fit
                if len(fit.y) < len(cases.y):
                    self.notes.append(
                        f"The {fit.name} uses a random {len(fit.y):,} of the {len(cases.y):,} "
                        "rows: with these inputs, all of them would take too long."
                    )
                bar.update()
            self.spline = Spline(cases.x, cases.y)
            if COMBINED in self.fits:
                self.p_value = interaction_p_value(self.fits[ADDITIVE])
                self.joint = JointEffect(self.fits[COMBINED])
        self.interaction = bool(self.p_value < LEVEL)
        self.chosen = self._supported()

    def _supported(self) -> Fit:
        """The model that the training data support."""
        fits, n = list(self.fits.values()), len(self.cases.y)
        if partial := [len(fit.y) for fit in fits if len(fit.y) < n]:
            # Probabilities of different rows cannot be compared. Errors on the same rows can,
            # so take rows that each model either never saw or can leave out.
            rows = sample_rows(n, n - 1)[max(partial) :][:5000]
            x, y = self.cases.x[rows], self.cases.y[rows]

            def error(fit: Fit) -> float:
                residuals = fit.loo_residuals[rows] if len(fit.y) == n else y - fit.predict(x)
                return float(np.mean(residuals**2))

            return min(fits, key=error)

        def akaike(fit: Fit) -> float:  # a charge of one nat for each hyperparameter
            return fit.log_prob - len(fit.hypers)

        if self.interaction:
            return max(self.fits[NON_ADDITIVE], self.fits[COMBINED], key=akaike)
        # The test found nothing, so a rival has to beat the additive model by a wide margin.
        best, additive = max(fits, key=akaike), self.fits[ADDITIVE]
        return best if akaike(best) - akaike(additive) > 5 else additive

    def predict(self, x: Any) -> Array:
        """Predictions (m,) from the chosen model. A row with a missing input gets NaN."""
        inputs = self.cases.inputs_of(x, "x")
        complete, means = ~np.isnan(inputs).any(1), np.full(len(inputs), np.nan)
        if complete.any():
            means[complete] = self.chosen.predict(inputs[complete])
        return means

    @cached_property
    def scores(self) -> Scores:
        """Held-out residuals. Cross-validation refits everything, so it waits until asked for."""
        if self.test:
            return Scores.on_test(self.fits, self.spline, *self.test)
        x, y = self.cases.x, self.cases.y
        folds = np.random.default_rng(1).permutation(len(y)) % FOLDS
        residuals = {name: y.copy() for name in [*self.fits, SPLINE]}
        with progress(FOLDS * len(self.fits), "Cross-validating") as bar:
            for out in folds == np.arange(FOLDS)[:, None]:
                residuals[SPLINE][out] -= Spline(x[~out], y[~out]).predict(x[out])
                for fit in fit_gps(x[~out], y[~out]):
                    residuals[fit.name][out] -= fit.predict(x[out])
                    bar.update()
        return Scores(residuals)

    @property
    def table(self) -> pd.DataFrame:
        """A row a model: errors, log probability, and hyperparameters in the user's units."""
        return results_table(self.scores, self.fits, self.cases.inputs)

    @property
    def verdict(self) -> str:
        """The answer, in one sentence."""
        inputs, response = self.cases.inputs, self.cases.response
        if self.joint is None:
            return f"With {inputs[0]} as the only input, there is nothing to interact."
        size, noise = self.joint.size, self.chosen.hypers[0]
        amount = (
            f"about {number(size, 2)}" if size > noise / 20 else f"under {number(noise / 20, 1)}"
        )
        measure = f"{amount} (root mean square, in its own units; the noise is {number(noise, 2)})"
        p = p_value(self.p_value)
        if not self.interaction:
            return (
                f"There is no clear evidence that the inputs interact ({p}), though a weak "
                f"interaction could go unseen: the fitted one moves {response} by {measure}."
            )
        pair = " and ".join(inputs[j] for j in self.joint.pair)
        who = f"{pair} interact" if len(inputs) == 2 else f"The inputs interact, above all {pair}"
        return f"{who} ({p}): beyond their separate effects they move {response} by {measure}."

    def __repr__(self) -> str:
        return self.verdict
