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
# # Dataset 1

# %%
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import Explorer, best_hypers
from gp_report.assignment import Experiment, Landscape, load_dataset, pictures, sentences, tables

data = load_dataset(1)
x_train, y_train, x_test, y_test = data.for_fitting
sentences.extent(data)

# %% tags=["output-only"]
pictures.training_cases(data)

# %% [markdown]
# ## The three functions at work
#
# For each covariance: find the hyperparameters, take the log probability of the training cases,
# and measure the mean squared error (MSE) on the test cases.

# %%
one_start = {}
for name, covf in {"additive GP": additive_cov, "non-additive GP": non_additive_cov}.items():
    hypers = gp_find_hypers(x_train, y_train, covf, [1, 1, 1, 1])
    log_prob = gp_log_prob(x_train, y_train, covf, hypers)
    means = gp_predict(x_train, y_train, x_test, covf, hypers)
    mse = ((y_test - means) ** 2).mean()
    one_start[name] = data.in_own_units(hypers, log_prob, mse)
tables.one_start(data, one_start)

# %% [markdown]
# ## Is that the highest peak?
#
# A search climbs whichever hill it starts on. So we try several starts, and keep the highest peak.
# Differences in height are in *nats*, the units of the natural logarithm.

# %%
additive = best_hypers(x_train, y_train, additive_cov)
non_additive = best_hypers(x_train, y_train, non_additive_cov)
experiment = Experiment.at(data, additive, non_additive)
sentences.several_starts(experiment, one_start)

# %% [markdown]
# The map shows the ground that the additive GP's searches cross. A long ρ can make the model treat
# real wiggles as noise. If no small step helps from there, a search stops short of the best fit.

# %%
landscape = Landscape(experiment)
landscape

# %% tags=["output-only"]
landscape.reading()

# %% [markdown]
# ## Which covariance wins?
#
# Both have four hyperparameters, so neither gains from having more to tune. The test cases played
# no part in choosing them.

# %% tags=["output-only"]
tables.results(experiment)

# %% tags=["output-only"]
sentences.which_wins(experiment)

# %% [markdown]
# ## What do the fits look like?
#
# The additive GP and the spline can only draw a curve in one input plus a curve in the other. The
# non-additive GP can draw that too, but it has to learn each region from the cases nearby.

# %% tags=["output-only"]
pictures.predictions(experiment)

# %% [markdown]
# ## Where does each go wrong?
#
# Surfaces that look alike can still differ, so we map their errors. Check the edges of the data,
# where a prediction has cases on one side only.

# %% tags=["output-only"]
pictures.errors(experiment)

# %% [markdown]
# ## What does each input contribute?
#
# An additive fit comes apart into one curve for each input.

# %% tags=["output-only"]
pictures.additive_components(experiment)

# %% tags=["output-only"]
sentences.length_scales(experiment)

# %% [markdown]
# ## What if the hyperparameters were different?
#
# Lengthen a ρ and the surface straightens along that input. The model takes what it no longer fits
# for noise, so see whether a larger σ wins back some of the loss. Then press *Climb*, which
# searches uphill from your setting. Does it find its way back to the fit?

# %%
Explorer(*data.train, experiment.fits.values(), x_test=data.x_test, y_test=data.y_test)
