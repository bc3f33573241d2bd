# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The models
#
# A Gaussian process (GP) says what we expect of a function by saying how its values at two inputs
# covary. We try two covariances. The **additive** one has a term for each input:
#
# $$
# k(x, x') = 10^2 + \eta^2 \, \sum_{j=1}^{p} \exp\left(-\frac{(x_j - x'_j)^2}{\rho_j^2}\right)
# $$
#
# The **non-additive** one has the sum inside the exponential:
#
# $$
# k(x, x') = 10^2 + \eta^2 \, \exp\left(-\sum_{j=1}^{p} \frac{(x_j - x'_j)^2}{\rho_j^2}\right)
# $$
#
# The constant lets the whole function sit above or below zero. Each response also carries its own
# noise, with standard deviation σ. The handout prints σ on the diagonal of the training covariance
# matrix; since it defines σ as a standard deviation, we add σ² there.

# %%
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict
from gp_report import best_hypers
from gp_report.assignment import model_figures
from gp_report.display.outputs import Text
from gp_report.numerals import decimals

# %% [markdown]
# ## What does each prior expect?
#
# Under the additive covariance, two cases are alike if they are close in *any* input, and the
# function is a sum of curves. Under the other they must be close in *every* input, so the effect
# of one input may change with the rest.

# %%
model_figures.prior_draws()

# %% [markdown]
# ## What does each hyperparameter do?
#
# σ is the scatter about the function, and η is how far the function strays from its level. Each ρ
# is the distance along an input over which the function changes course. With one input, as in this
# example, the two covariances are the same.

# %%
x, y = model_figures.ripples()
hypers = best_hypers(x, y, additive_cov)
model_figures.hyperparameters(x, y, hypers)

# %% [markdown]
# ## How is the fit found?
#
# With $C$ the covariance matrix of the $n$ training responses $y$, noise included, we choose the
# hyperparameters that maximise
#
# $$
# \log p(y) = -\frac{1}{2} y^T C^{-1} y - \frac{1}{2} \log |C| - \frac{n}{2} \log 2\pi
# $$
#
# The first term rewards fitting the data, and the second charges for being able to fit anything
# else. Logarithms are natural, and differences between them are in *nats*.
#
# The search moves $\gamma = \sqrt{\alpha - 0.01}$ in place of each hyperparameter $\alpha$,
# which keeps it positive. A prediction is $k^T C^{-1} y$, where $k$ holds the new case's
# covariances with the training cases.

# %%
log_prob = gp_log_prob(x, y, additive_cov, hypers)
(middle,) = gp_predict(x, y, [0.5], additive_cov, hypers)
Text(f"In the example, log p is {decimals(log_prob)}, and the prediction midway is {middle:.2f}.")

# %% [markdown]
# ## Can the search go wrong?
#
# It climbs to the nearest peak, and there may be several. Here one peak calls the ripple noise and
# another calls it signal. So we take the best of three starts, then try again with each ρ reset
# short and long. That makes a miss rare, not impossible.

# %%
one_start = gp_find_hypers(x, y, additive_cov, [1, 1, 1])
model_figures.two_peaks(x, y, {"From all ones": one_start, "Best of several starts": hypers})

# %% [markdown]
# ## What is the baseline?
#
# An additive spline: for each input, straight pieces that meet at knots, with a penalty on the
# squared changes of slope. Restricted maximum likelihood sets each input's penalty from the
# training cases. This is our reconstruction of Assignment 3's model, whose handout we do not have.
