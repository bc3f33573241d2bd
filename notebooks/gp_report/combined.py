"""The combined covariance: an additive part, plus a non-additive part with its own eta and rhos.

Its hyperparameters are (sigma, eta, rho_1..rho_p, eta', rho'_1..rho'_p).
"""

import numpy as np

from gp_helpers import Array, GaussianTerms, additive_cov

combined_cov = GaussianTerms(
    lambda p: [*additive_cov.terms(p), (p + 2, [*range(p)], [*range(p + 3, 2 * p + 3)])]
)


def combined_starts(additive: Array, non_additive: Array) -> list[Array]:
    """Each simpler fit to standardised data, with a little of what it lacks."""
    p = len(additive) - 2
    return [
        np.r_[additive, 0.2, np.full(p, 1.5 * np.sqrt(p))],
        np.r_[non_additive[0], 0.2, additive[2:], non_additive[1:]],
        np.r_[non_additive[0], additive[1:], non_additive[1] / 3, non_additive[2:]],
    ]
