# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The models
#
# A Gaussian process (GP) says what we expect of a function by saying how its values at two inputs
# covary. This chapter builds two of them, and lists all of `gp_helpers.py` on the way. Each
# function comes right after its formula.

# %%
import numpy as np

import gp_helpers
from gp_report import Explorer, best_hypers
from gp_report.assignment import examples
from gp_report.display.listing import Listing

listing = Listing(gp_helpers)

# %% [markdown]
# ## Two covariances
#
# The **additive** covariance has a term for each input. Two cases are alike if they are close in
# *any* input, and the function is a sum of curves.
#
# $$
# k(x, x') = 10^2 + \eta^2 \, \sum_{j=1}^{p} \exp\left(-\frac{(x_j - x'_j)^2}{\rho_j^2}\right)
# $$

# %% tags=["output-only"]
listing.show("additive_cov")

# %% [markdown]
# The **non-additive** one moves the sum inside. Now two cases must be close in *every* input, so
# the effect of one input may change with the rest. In both, the constant lets the whole function
# sit above or below zero.
#
# $$
# k(x, x') = 10^2 + \eta^2 \, \exp\left(-\sum_{j=1}^{p} \frac{(x_j - x'_j)^2}{\rho_j^2}\right)
# $$

# %% tags=["output-only"]
listing.show("non_additive_cov", "_distances")

# %% tags=["output-only"]
examples.prior_draws()

# %% [markdown]
# ## What does each hyperparameter do?
#
# σ is the scatter about the function, and η is how far the function strays from its level. Each ρ
# is the distance along an input over which the function changes course.

# %%
x, y = examples.ripples()
examples.hyperparameters(x, y, best_hypers(x, y, gp_helpers.additive_cov))

# %% [markdown]
# ## How probable are the data?
#
# The $n$ training responses have covariance $C = K + \sigma^2 I$, where $K$ holds $k$ for each pair
# of cases. (The handout prints σ there, but defines it as a standard deviation.) Below, the first
# term rewards fitting the data, and the second charges for being able to fit anything else.
#
# $$
# \log p(y) = -\frac{1}{2} y^T C^{-1} y - \frac{1}{2} \log |C| - \frac{n}{2} \log 2\pi
# $$

# %% tags=["output-only"]
listing.show("gp_log_prob", "_covariances", "_cholesky_of_C", "_log_density")

# %% [markdown]
# Logarithms are natural, and a difference between two is in *nats*.
#
# ## What do we predict?
#
# A weighted sum of the training responses. Here $k$ holds the new case's covariances with the
# training cases, and has no noise in it.
#
# $$
# \hat{y} = k^T C^{-1} y
# $$

# %% tags=["output-only"]
listing.show("gp_predict")

# %% [markdown]
# ## Which way is uphill?
#
# With $a = C^{-1} y$, the slope along any hyperparameter $\alpha$ is a sum over pairs of cases.
#
# $$
# \frac{\partial \log p}{\partial \alpha}
# = \frac{1}{2} \sum_{i,k} (a a^T - C^{-1})_{ik} \, \frac{\partial C_{ik}}{\partial \alpha}
# $$

# %% tags=["output-only"]
listing.show("_log_prob_and_gradient", "_derivatives")

# %% [markdown]
# ## How is the peak found?
#
# By following that slope. The search moves $\gamma$ in place of each hyperparameter $\alpha$, so
# that no step can make one too small.
#
# $$
# \alpha = \gamma^2 + 0.01
# $$

# %% tags=["output-only"]
listing.show("gp_find_hypers", "climb")

# %% [markdown]
# A start far from the data's own scale is on flat ground, and the climb can end there. So the
# search then climbs a second time, from the spreads of the data, and keeps the higher peak.

# %% tags=["output-only"]
listing.show("_climb_again_if_stalled")

# %% [markdown]
# The rest of the file is its constants, and checks on what it is given.

# %% tags=["output-only"]
listing.show_the_rest()

# %% [markdown]
# ## What is the baseline?
#
# An additive spline: for each input, straight pieces that meet at knots, with a penalty on the
# changes of slope. The training cases set each penalty, by restricted maximum likelihood. This is
# our reconstruction of Assignment 3's model, whose handout we do not have.
#
# ## Write your own covariance
#
# Any function of two cases and the hyperparameters will do, with σ first. This one repeats along
# the first input, with a period that it learns, and is a straight line along the second.


# %%
def periodic_cov(x1, x2, hypers):
    _, eta, period, slope = hypers
    cycle = np.exp(-(np.sin(np.pi * (x1[0] - x2[0]) / period) ** 2))
    return 10**2 + eta**2 * cycle + slope**2 * x1[1] * x2[1]


# %% [markdown]
# Move `hypers[2]`, the period, one step either way, and see how sharply the data object.

# %%
x, y = examples.seasons()
Explorer(x, y, covf=periodic_cov)
