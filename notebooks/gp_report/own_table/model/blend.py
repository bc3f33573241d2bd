"""What predicts: a weighted mean of models, by stacking (Wolpert, 1992; Breiman, 1996)."""

import numpy as np
from scipy.optimize import nnls

from gp_helpers import Array

from ...threads import side_by_side
from .axes import Codes
from .joint import KERNELS, JointGP, Kernel
from .likelihoods import LOG, RECORDED, LogNormal
from .model import Model

BLEND = "blended GP"
EVENNESS = 8  # a pull towards equal weights, worth this many rows for each input past two
LEAST_WEIGHT = 0.02  # a member with less is not worth its time
CEIL = 2
PRECISION = 1
ROBUST = 1
PICKS = 3
SECOND = ["rough"]


class Member:
    """A sum of terms, or a joint GP beside it, that predicts the mean in the response's units."""

    def __init__(self, model: Model, kernel: Kernel | None, rows: Codes) -> None:
        self.model, self.joint = model, JointGP(kernel, model, rows) if kernel else None
        self.factor, y = 1.0, model.data.y[rows]
        self.left_out = self._mean(self.joint.left_out if self.joint else model.left_out(rows))
        if isinstance(model.likelihood, LogNormal):  # from median to mean, as in Snowdon (1991)
            self.factor = y.sum() / self.left_out.sum()
            self.left_out *= self.factor

    def _mean(self, fit: Array) -> Array:
        if self.model.likelihood.scale == LOG:
            fit = fit.clip(max=np.log(self.model.data.y.max()) + CEIL)
        return self.factor * self.model.likelihood.mean(fit)

    def predict(self, x: Array) -> Array:
        return self._mean((self.joint or self.model).predict(x))


class Blend:
    """`models` are sums of terms, each on its own scale, and the best first."""

    name = BLEND

    def __init__(self, models: list[Model], rows: Codes) -> None:
        self.main, data = models[0], models[0].data
        plans: dict[str, tuple[Model, Kernel | None]] = {}
        # A joint GP would learn by heart the noise that rows share.
        is_joint = len(data.axes) > 1 and not self.main.noise.shared
        gaussian = [model for model in models if is_joint and not model.likelihood.iterates]
        for model in models:
            scale = f", on the {model.likelihood.scale} scale" * (
                model.likelihood.scale != RECORDED
            )
            plans[f"sum of terms{scale}"] = model, None
            if model in gaussian:
                for name in KERNELS if model is gaussian[0] else SECOND:
                    plans[f"{name} joint GP{scale}"] = model, KERNELS[name]
        members = list(side_by_side(lambda plan: Member(*plan, rows), plans.values()))
        left_outs = np.array([member.left_out for member in members])
        p = len(data.axes)
        flat = [
            1
            if m.joint
            else np.sqrt(
                1
                + PICKS * np.log(max(p * (p - 1) / 2, 1)) * len(m.model.interactions) / len(data.y)
            )
            for m in members
        ]
        errors = (data.y[rows] - left_outs).T * flat
        if ROBUST and self.main.likelihood.scale == LOG:
            errors = errors / np.sqrt(np.abs(errors).mean(1, keepdims=True) + np.abs(errors).mean())
        weights = stacking_weights(errors, EVENNESS * max(p - 2, 0))
        self.all = dict(zip(plans, members))
        self.weights = {name: w for name, w in zip(plans, weights, strict=True) if w}
        self.members = [member for member, w in zip(members, weights, strict=True) if w]
        self.left_out = weights @ left_outs
        self.left_out_disagreement = weights @ (left_outs - self.left_out) ** 2

    def predict_with_disagreement(self, x: Array) -> tuple[Array, Array]:
        """The weighted mean (m,) of the members' predictions, and their weighted variance."""
        weights = np.tile(list(self.weights.values()), (len(x), 1)).T
        for k, m in enumerate(self.members):
            if not m.joint and PRECISION:
                weights[k] /= 1 + (m.model.sd(x) / m.model.noise_sd) ** 2
        means = np.array([member.predict(x) for member in self.members])
        mean = np.average(means, 0, weights)
        return mean, np.average((means - mean) ** 2, 0, weights)


def stacking_weights(errors: Array, evenness: float) -> Array:
    """Weights that are not negative and sum to one, for the columns of errors (n, k)."""
    (n, k), least = errors.shape, np.sqrt((errors**2).sum(0).min()) or 1.0
    rows = np.vstack([errors / least, np.sqrt(evenness / n) * np.eye(k), np.ones(k)])
    weights = nnls(rows, np.append(np.zeros(n + k), 1))[0]
    weights[weights < LEAST_WEIGHT * weights.sum()] = 0
    return weights / weights.sum()
