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
# A Gaussian process (GP) is a prior over functions. It is defined by a covariance, which says how
# alike the function's values are at any two points. This chapter builds two GPs, and lists all of
# `gp_helpers.py` on the way. Each function comes right after its formula.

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
# σ is the size of the noise, and η is how far the function strays from its overall level. Each ρ is
# a *length scale*: how far along that input we must move before the function changes much.

# %%
x, y = examples.ripples()
examples.hyperparameters(x, y, best_hypers(x, y, gp_helpers.additive_cov))

# %% [markdown]
# ## How probable are the data?
#
# The $n$ training responses have covariance $C = K + \sigma^2 I$, where $K$ holds $k$ for each pair
# of cases. (The handout prints σ there, but defines it as a standard deviation.) Below, the first
# term rewards a close fit. The second penalises a model that could have fitted almost anything.
#
# $$
# \log p(y) = -\frac{1}{2} y^T C^{-1} y - \frac{1}{2} \log |C| - \frac{n}{2} \log 2\pi
# $$

# %% tags=["output-only"]
listing.show("gp_log_prob", "_covariances", "_cholesky_of_C", "_log_density")

# %% [markdown]
# We use natural logarithms, whose unit is the *nat*. A model that leads by one nat makes the data
# $e \approx 2.7$ times as probable. A lead of three is a factor of twenty.
#
# ## What do we predict?
#
# A weighted sum of the training responses. Here $\mathbf{k}$ holds the new case's covariances with
# the training cases. These have no σ in them, because the new case's noise is its own.
#
# $$
# \hat{y} = \mathbf{k}^T C^{-1} y
# $$

# %% tags=["output-only"]
listing.show("gp_predict")

# %% [markdown]
# ## How sure are we?
#
# Given the training cases, the function's value at $x$ is Gaussian, with that mean and the variance
# below. It is the prior variance, less what the cases have taught us. For a new *response*, add the
# noise's variance, $\sigma^2$.
#
# $$
# \mathrm{Var}[f(x) \mid y] = k(x, x) - \mathbf{k}^T C^{-1} \mathbf{k}
# $$

# %% tags=["output-only"]
listing.show("gp_posterior")

# %% [markdown]
# For several points at once, the same formula gives a covariance matrix. Its diagonal makes a band,
# and the whole matrix lets us draw curves. Both take the fitted hyperparameters as given.

# %%
x, y = examples.ripples_with_a_gap()
hypers = best_hypers(x, y, gp_helpers.additive_cov)
line = np.linspace(0, 1.2, 200)

mean, covariance = gp_helpers.gp_posterior(x, y, line, gp_helpers.additive_cov, hypers)
sd = np.sqrt(covariance.diagonal())
covariance += 1e-8 * np.eye(len(line))  # or rounding can make a variance slightly negative
draws = np.random.default_rng(0).multivariate_normal(mean, covariance, 5, method="cholesky")
examples.uncertainty(x, y, line, mean, sd, draws)

# %% [markdown]
# ## Which way is uphill?
#
# To find good hyperparameters we need the slope of the log probability along each one, $\alpha$.
# With $a = C^{-1} y$, that slope is a sum over pairs of cases.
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
# By following that slope. The search moves $\gamma$, not the hyperparameter $\alpha$ itself, so no
# step can make $\alpha$ too small.
#
# $$
# \alpha = \gamma^2 + 0.01
# $$

# %% tags=["output-only"]
listing.show("gp_find_hypers", "climb")

# %% [markdown]
# Far from the scale of the data the ground is flat, and a climb can stall. If that may have
# happened, the search tries again from the data's standard deviations, and keeps the higher peak.

# %% tags=["output-only"]
listing.show("_climb_again_if_stalled")

# %% [markdown]
# The rest of the file is its constants, and checks on what it is given.

# %% tags=["output-only"]
listing.show_the_rest()

# %% [markdown]
# ## What is the baseline?
#
# An additive spline. Each input gets a curve made of straight pieces, and sharp bends are
# penalised. The training cases decide how heavily, by restricted maximum likelihood. This is our
# reconstruction of Assignment 3's model, whose handout we do not have.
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
# These cases repeat every seven days, and the fit has to find that out. Try a period of your own in
# the code. Then move `hypers[2]`, the period, and see how sharply the log probability falls.

# %%
x, y = examples.seasons(period=7)
Explorer(x, y, covf=periodic_cov)
