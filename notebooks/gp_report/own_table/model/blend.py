"""What predicts: a weighted mean of models, by stacking (Wolpert, 1992; Breiman, 1996)."""

from math import comb

import numpy as np
from scipy.optimize import nnls

from gp_helpers import Array

from ...threads import side_by_side
from .axes import Codes
from .joint import KERNELS, JointGP, Kernel
from .likelihoods import LOG, RECORDED
from .model import Model

BLEND = "blended GP"
LEAST_WEIGHT = 0.02  # a member with less is not worth its time


class Member:
    """A sum of terms, or a joint GP beside it, that predicts the mean in the response's units."""

    def __init__(self, model: Model, kernel: Kernel | None, rows: Codes, outliers: Codes) -> None:
        self.model, self.joint = model, JointGP(kernel, model, rows) if kernel else None
        self.factor, self.shift, data = 1.0, 0.0, model.data
        left_out = self.joint.left_out if self.joint else model.left_out(rows)

        # A fit in logarithms, or one that gives noisy rows less weight, falls short of a skewed
        # response's mean. The ratio that mends that is Snowdon's (1991).
        y, fit, weights = data.y[rows], left_out, data.sizes[rows]
        if not self.joint:
            y, fit, weights = data.y, model.fitted.copy(), data.sizes * model.counts
            fit[rows], weights[outliers] = left_out, 0
        if model.likelihood.scale == LOG:
            self.factor = (y @ weights) / (self._mean(fit) @ weights)
        elif model.likelihood.scale == RECORDED:
            self.shift = np.average(y - fit, weights=weights)
        self.left_out = self._mean(left_out)
        self.errors = data.y[rows] - self.left_out
        if not self.joint:
            self.errors *= np.sqrt(1 + _optimism(model))

    def _mean(self, fit: Array) -> Array:
        """Beyond the largest that it has fitted, an exponential goes on along its tangent."""
        likelihood = self.model.likelihood
        if likelihood.scale != LOG:
            return likelihood.mean(fit) + self.shift
        inside = fit.clip(max=self.model.fitted.max())
        return self.factor * likelihood.mean(inside) * (1 + fit - inside)

    def predict(self, x: Array) -> Array:
        return self._mean((self.joint or self.model).predict(x))

    def all_left_out(self) -> Array:
        return self._mean(
            self.joint.all_left_out() if self.joint else self.model.left_out(np.s_[:])
        )


def _optimism(model: Model) -> float:
    """How far left-out errors understate a model whose terms were picked on the same rows.

    Each pick from m costs 2 log m times a row's noise (Foster and George, 1994).
    """
    pairs = max(comb(len(model.data.axes), 2), 1)
    return 2 * np.log(pairs) * len(model.interactions) / model.counts.sum()


class Blend:
    """`models` are sums of terms, each on its own scale, and the best first."""

    def __init__(self, models: list[Model], rows: Codes, outliers: Codes) -> None:
        self.main = models[0]
        # A joint GP would learn by heart the noise that rows share.
        is_joint = len(self.main.data.axes) > 1 and not self.main.noise.shared
        plans: dict[str, tuple[Model, Kernel | None]] = {}
        for model in models:
            scale = model.likelihood.scale
            where = "" if scale == RECORDED else f", on the {scale} scale"
            plans[f"sum of terms{where}"] = model, None
            if is_joint and not model.likelihood.iterates:
                plans |= {f"{name} joint GP{where}": (model, k) for name, k in KERNELS.items()}
        members = list(side_by_side(lambda plan: Member(*plan, rows, outliers), plans.values()))
        sizes = self.main.data.sizes[rows]
        weights = stacking_weights(np.array([m.errors * np.sqrt(sizes) for m in members]).T)
        self.weights = {name: float(w) for name, w in zip(plans, weights, strict=True) if w}
        self.members = [member for member, w in zip(members, weights, strict=True) if w]
        self.left_out, self.left_out_disagreement = self._mixed([m.left_out for m in self.members])

    def predict_with_disagreement(self, x: Array) -> tuple[Array, Array]:
        """The weighted mean (m,) of the members' predictions, and their weighted variance."""
        return self._mixed([member.predict(x) for member in self.members])

    def all_left_out(self) -> tuple[Array, Array]:
        """The same at each row of the table, had one case there been left out."""
        return self._mixed([member.all_left_out() for member in self.members])

    def _mixed(self, means: list[Array]) -> tuple[Array, Array]:
        weights = np.array(list(self.weights.values()))
        mean = weights @ means
        return mean, weights @ (means - mean) ** 2


def stacking_weights(errors: Array) -> Array:
    """Weights that are not negative and sum to one, for the columns of errors (n, k).

    The row of ones fixes only the solution's scale, which is then divided out.
    """
    (n, k), least = errors.shape, np.sqrt((errors**2).sum(0).min()) or 1.0
    weights = nnls(np.vstack([errors / least, np.ones(k)]), np.append(np.zeros(n), 1))[0]
    weights[weights < LEAST_WEIGHT * weights.sum()] = 0
    return weights / weights.sum()
