"""Whether the data's own units suit the assignment's fixed numbers.

Three numbers have units: the level's prior of 0 ± 10, the floor of 0.01, and the start at all ones.
A fit on the standard scale shows whether any of them would get in the way.
"""

import numpy as np

from gp_helpers import FAR, FLOOR, INTERCEPT_SD, Array

from .fits import COVARIANCES, Fit, fit_gp
from .scaling import Scaling

WITHIN_THE_PRIOR = 3 * INTERCEPT_SD
CLEAR_OF_THE_FLOOR = 2 * FLOOR  # the margin at which the three functions start to warn


def fit_both(x: Array, y: Array) -> list[Fit]:
    """The two covariances, standardising the inputs or the response only where that is needed."""
    fits = [fit_gp(name, x, y, Scaling.standard(x, y)) for name in COVARIANCES]
    scaling = _suited(fits, y)
    if scaling.changes_x and scaling.changes_y:
        return fits
    return [fit_gp(fit.name, x, y, scaling, starts=[fit.hypers / scaling.units]) for fit in fits]


def _suited(fits: list[Fit], y: Array) -> Scaling:
    standard, own = fits[0].scaling, Scaling.none(fits[0].x)
    spreads = standard.units  # of what sigma, eta and each rho measure
    least = np.min([spreads, *(fit.hypers for fit in fits)], axis=0)
    # Standardising makes room above the floor only where it enlarges the numbers.
    cramped = (least < CLEAR_OF_THE_FLOOR) & (spreads < 1)
    far_from_one = np.maximum(spreads, 1 / spreads) > FAR
    unsuited = cramped | far_from_one
    for_x = standard if unsuited[2:].any() else own
    for_y = standard if unsuited[:2].any() or np.abs(y).max() > WITHIN_THE_PRIOR else own
    return Scaling(for_x.x_centre, for_x.x_scale, for_y.y_centre, for_y.y_scale)
