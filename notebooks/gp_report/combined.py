"""The combined covariance: an additive part, plus a non-additive part with its own eta and rhos.

Its hyperparameters are (sigma, eta, rho_1..rho_p, eta', rho'_1..rho'_p).
"""

from gp_helpers import GaussianTerms, additive_cov

combined_cov = GaussianTerms(
    lambda p: [*additive_cov.terms(p), (p + 2, [*range(p)], [*range(p + 3, 2 * p + 3)])]
)
