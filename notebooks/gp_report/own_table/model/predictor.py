"""Predictions and intervals in the response's own units, and within its range."""

import numpy as np
from scipy.special import expit, stdtrit

from gp_helpers import Array

from .axes import Codes
from .blend import BLEND, Blend
from .likelihoods import LOG, LOG_ODDS
from .model import LEAST_KEPT, Model
from .response import Response, are_whole
from .spread import Spread

SEEN_ERRORS = 3  # a quantile is read from the errors only where this many lie beyond it
FEW_ERRORS = 100  # fewer say too little of their own tails, and get Student's t
HYPERS_AN_INPUT = 3  # each was fitted to the rows that are left out, and flatters their errors


class Predictor:
    """An interval is the prediction plus the blend's own left-out errors, scaled to the new row.

    Their scale joins the noise there, the posterior's variance, and the members' disagreement.
    """

    name = BLEND

    def __init__(self, models: list[Model], outliers: Codes, response: Response) -> None:
        rows = models[0].some_cases(outliers)
        self.blend, self.outcomes = Blend(models, rows, outliers), response.outcomes
        self.main, self.weights = self.blend.main, self.blend.weights
        data, scale = self.main.data, self.main.likelihood.scale
        self.low, self.high = _range(data.y, scale, response)
        if self.outcomes:
            return
        x, means = data.x[rows], self.blend.left_out.clip(self.low, self.high)
        errors = (data.y[rows] - means) * np.sqrt(data.sizes[rows])
        self.typical_size = float(np.median(data.sizes))
        kept = (1 - self.main.leverages(rows)).clip(min=LEAST_KEPT)
        self.spread = Spread(self.main, x, means, errors * np.sqrt(kept), np.ones(len(rows)))
        variances = (
            self.spread(x, means) ** 2 / kept + self.blend.left_out_disagreement * data.sizes[rows]
        )
        self.standard = errors / np.sqrt(variances)

    def predict(self, x: Array) -> Array:
        if self.outcomes:
            return self._expected_outcomes(self.main.predict(x), self.main.sd(x))
        return self.blend.predict_with_disagreement(x)[0].clip(self.low, self.high)

    def interval(self, x: Array, level: float, sizes: Array | None = None) -> Array:
        """Limits (m, 2) for new responses, given their trials or exposure if they are known."""
        if self.outcomes:
            return self._likely_outcomes(self.predict(x), level)
        means, disagreement = self.blend.predict_with_disagreement(x)
        sizes = np.zeros(len(x)) if sizes is None else sizes
        sizes = np.where(sizes > 0, sizes, self.typical_size)
        return self._limits(x, means, disagreement, 1 / sizes + self.main.leverages_at(x), level)

    def left_out(self, level: float) -> tuple[Array, Array]:
        """Each training row's prediction and limits, had one case there been left out.

        The terms, the hyperparameters and the blend's weights stay as all the rows chose them.
        """
        main, data = self.main, self.main.data
        kept = (1 - main.all_leverages).clip(min=LEAST_KEPT)
        if self.outcomes:
            means = self._expected_outcomes(
                main.left_out(np.s_[:]), main.sds * (1 / kept - 1) ** 0.5
            )
            return means, self._likely_outcomes(means, level)
        means, disagreement = self.blend.all_left_out()
        limits = self._limits(data.x, means, disagreement, 1 / data.sizes / kept, level)
        return means.clip(self.low, self.high), limits

    def _expected_outcomes(self, log_odds: Array, sds: Array) -> Array:
        """Drawn in where the log odds are uncertain (MacKay, 1992)."""
        assert self.outcomes
        chances = expit(log_odds / np.sqrt(1 + np.pi * sds**2 / 8))
        return self.outcomes[0] + np.ptp(self.outcomes) * chances

    def _likely_outcomes(self, means: Array, level: float) -> Array:
        """Both, unless one alone is that likely."""
        assert self.outcomes
        chances = (means - self.outcomes[0]) / np.ptp(self.outcomes)
        return np.take(self.outcomes, np.c_[chances >= level, chances > 1 - level])

    def _limits(
        self, x: Array, means: Array, disagreement: Array, noises: Array, level: float
    ) -> Array:
        """`noises` is each error's variance, as a multiple of the noise's there."""
        means = means.clip(self.low, self.high)
        sds = np.sqrt(self.spread(x, means) ** 2 * noises + disagreement)
        limits = means[:, None] + sds[:, None] * self._quantiles((1 - level) / 2)
        return limits.clip(self.low, self.high)

    def _quantiles(self, tail: float) -> Array:
        """Of the scaled errors. Beyond those seen, they go on as Student's t does."""
        n, p = len(self.standard), len(self.main.data.axes)
        df = max(n - len(self.main.terms), 1)
        reach = stdtrit(df, 1 - tail) * np.sqrt(1 + HYPERS_AN_INPUT * p / n)
        if n < FEW_ERRORS:
            return np.array([-reach, reach]) * np.sqrt(np.mean(self.standard**2))
        seen = max(tail, SEEN_ERRORS / n)
        ends = np.quantile(self.standard, [seen, 1 - seen], method="weibull")
        return ends * reach / stdtrit(df, 1 - seen)


def _range(y: Array, scale: str, response: Response) -> tuple[float, float]:
    """Positive values alone prove no bound: a line through them may go on below zero."""
    is_share = y.min() >= 0 and y.max() <= 1
    is_share &= scale == LOG_ODDS or y.min() == 0 or y.max() == 1
    is_amount = y.min() >= 0 and (is_share or scale == LOG or y.min() == 0 or are_whole(y))
    low, high = 0.0 if is_amount else -np.inf, 1.0 if is_share else np.inf
    if response.has_sizes:
        return low, high if response.has_trials else np.inf
    return (
        low if response.floor is None else response.floor,
        high if response.ceiling is None else response.ceiling,
    )
