"""Between the user's units and the units in which a model is fitted."""

from dataclasses import dataclass

import numpy as np

from gp_helpers import Array


@dataclass(frozen=True)
class Scaling:
    x_centre: Array
    x_scale: Array
    y_centre: float = 0.0
    y_scale: float = 1.0

    @classmethod
    def none(cls, x: Array) -> Scaling:
        """The data's own units, as the assignment specifies."""
        return cls(np.zeros(x.shape[1]), np.ones(x.shape[1]))

    @classmethod
    def standard(cls, x: Array, y: Array) -> Scaling:
        """Mean 0 and standard deviation 1, where the model's fixed 10^2 and 0.01 make sense."""
        x_scale = np.where(np.ptp(x, axis=0) > 0, x.std(0), 1.0)
        return cls(x.mean(0), x_scale, float(y.mean()), float(y.std()) if np.ptp(y) else 1.0)

    @property
    def units(self) -> Array:
        """The user's units in one of the model's, for sigma, eta and each rho."""
        return np.r_[self.y_scale, self.y_scale, self.x_scale]

    @property
    def changes_x(self) -> bool:
        return bool(self.x_centre.any() or (self.x_scale != 1).any())

    @property
    def changes_y(self) -> bool:
        return (self.y_centre, self.y_scale) != (0, 1)

    def x(self, x: Array) -> Array:
        return (x - self.x_centre) / self.x_scale

    def y(self, y: Array) -> Array:
        return (y - self.y_centre) / self.y_scale
