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
# # Dataset 1

# %%
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import Explorer, best_hypers
from gp_report.assignment import dataset_figures, dataset_text, result_tables
from gp_report.assignment.datasets import load_dataset
from gp_report.assignment.experiment import Experiment

data = load_dataset(1)
x_train, y_train, x_test, y_test = data.x_train, data.y_train, data.x_test, data.y_test
dataset_text.extent(data)

# %%
dataset_figures.training_cases(data)

# %% [markdown]
# ## Which covariance fits better?
#
# Both have four hyperparameters, so neither gains from having more to tune. First, the
# assignment's recipe in the data's own units: search from all ones, then take the log probability
# of the training cases and the mean squared error (MSE) on the test cases.

# %%
one_start = {}
for name, covf in {"additive GP": additive_cov, "non-additive GP": non_additive_cov}.items():
    hypers = gp_find_hypers(x_train, y_train, covf, [1, 1, 1, 1])
    errors = y_test - gp_predict(x_train, y_train, x_test, covf, hypers)
    one_start[name] = gp_log_prob(x_train, y_train, covf, hypers), (errors**2).mean()
dataset_text.one_start(one_start)

# %% [markdown]
# One search can stop on a lower peak, so the results that we report come from the best of several
# starts. The test cases play no part in the choice.

# %%
additive = best_hypers(x_train, y_train, additive_cov)
non_additive = best_hypers(x_train, y_train, non_additive_cov)
experiment = Experiment.at(data, additive, non_additive)
result_tables.results(experiment)

# %%
dataset_text.fits(experiment, one_start)

# %% [markdown]
# Those standard errors include noise that all the models share, so overlapping ones do not
# mean a tie. Subtracting squared errors case by case cancels most of that noise.

# %%
result_tables.differences(experiment.scores)

# %% [markdown]
# ## What do the fits look like?
#
# The additive GP and the spline can only draw a curve in x1 plus a curve in x2. The non-additive
# GP can draw that too, but must learn it separately in each part of the square.

# %%
dataset_figures.predictions(experiment)

# %% [markdown]
# Surfaces that look alike can still differ. A map of the errors shows where: expect the largest at
# edges and corners, where a case has neighbours on one side only.

# %%
dataset_figures.errors(experiment)

# %% [markdown]
# ## What does each input contribute?
#
# An additive fit comes apart into one curve for each input. A constant can move freely from one
# curve to the other, so we centre both.

# %%
dataset_figures.additive_components(experiment)

# %%
dataset_text.components(experiment)

# %% [markdown]
# ## What if the hyperparameters were different?
#
# The sliders open at the fit. Lengthen each ρ in turn, and see which the data resist more.

# %%
Explorer(x_train, y_train, experiment.fits.values())
