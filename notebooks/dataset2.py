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
# # Dataset 2

# %%
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import Explorer, best_hypers
from gp_report.assignment import dataset_figures, dataset_text, result_tables
from gp_report.assignment.datasets import load_dataset
from gp_report.assignment.experiment import Experiment

data = load_dataset(2)
x_train, y_train, x_test, y_test = data.x_train, data.y_train, data.x_test, data.y_test
dataset_text.extent(data)

# %%
dataset_figures.training_cases(data)

# %% [markdown]
# ## Which covariance fits better?
#
# The experiment is the same as on the first dataset, and nothing carries over from it. Again we
# begin with a single search from all ones for each covariance.

# %%
one_start = {}
for name, covf in {"additive GP": additive_cov, "non-additive GP": non_additive_cov}.items():
    hypers = gp_find_hypers(x_train, y_train, covf, [1, 1, 1, 1])
    errors = y_test - gp_predict(x_train, y_train, x_test, covf, hypers)
    one_start[name] = gp_log_prob(x_train, y_train, covf, hypers), (errors**2).mean()
dataset_text.one_start(one_start)

# %% [markdown]
# The table gives the best of several starts, chosen by training probability alone.

# %%
additive = best_hypers(x_train, y_train, additive_cov)
non_additive = best_hypers(x_train, y_train, non_additive_cov)
experiment = Experiment.at(data, additive, non_additive)
result_tables.results(experiment)

# %%
dataset_text.fits(experiment, one_start)

# %% [markdown]
# Paired differences say which gaps are larger than the luck of the test cases.

# %%
result_tables.differences(experiment.scores)

# %% [markdown]
# ## What do the fits look like?
#
# Look for contours that run diagonally, or a ridge that moves along one input as the other grows.
# No sum of two curves can follow a ridge like that.

# %%
dataset_figures.predictions(experiment)

# %% [markdown]
# A missed interaction leaves its mark in the errors: broad patches of one sign, in the same places
# for both additive models. Errors that come from noise are smaller patches.

# %%
dataset_figures.errors(experiment)

# %% [markdown]
# ## What does each input contribute?
#
# An additive model returns a curve for each input whether or not the response adds up. Each curve
# estimates that input's effect averaged over the other, and its band cannot warn that the average
# hides something.

# %%
dataset_figures.additive_components(experiment)

# %%
dataset_text.components(experiment)

# %% [markdown]
# ## What if the hyperparameters were different?
#
# Try to make the additive surface match the non-additive one. Then compare the two fitted values
# of σ.

# %%
Explorer(x_train, y_train, experiment.fits.values())
