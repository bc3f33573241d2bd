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
x_train, y_train, x_test, y_test = data.x_train, data.y_train, data.x_test, data.y_test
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
    one_start[name] = log_prob, ((y_test - means) ** 2).mean()
tables.one_start(one_start)

# %% [markdown]
# ## Is that the highest peak?
#
# A search climbs whichever peak it starts on. So we try several starts, and keep the most probable.

# %%
additive = best_hypers(x_train, y_train, additive_cov)
non_additive = best_hypers(x_train, y_train, non_additive_cov)
experiment = Experiment.at(data, additive, non_additive)
sentences.several_starts(experiment, one_start)

# %% [markdown]
# The map shows the ground that the additive GP's searches cross. With too long a ρ, a quick wave
# passes for noise, and no small step brings it back.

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
# The additive GP and the spline can only draw a curve in x1 plus a curve in x2. The non-additive
# GP can draw that too, but must learn it afresh in each part of the square.

# %% tags=["output-only"]
pictures.predictions(experiment)

# %% [markdown]
# ## Where does each go wrong?
#
# Surfaces that look alike can still differ. Expect the largest errors at edges and corners, where
# a case has neighbours on one side only.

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
# Shorten a ρ and the surface chases single cases; lengthen it and the surface straightens. Try each
# in turn, and see which the data resist more.

# %%
Explorer(x_train, y_train, experiment.fits.values())
