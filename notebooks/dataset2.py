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
# # Dataset 2

# %%
from gp_helpers import additive_cov, gp_find_hypers, gp_log_prob, gp_predict, non_additive_cov
from gp_report import Explorer, best_hypers
from gp_report.assignment import Experiment, load_dataset, pictures, sentences, tables

data = load_dataset(2)
x_train, y_train, x_test, y_test = data.for_fitting
sentences.extent(data)

# %% tags=["output-only"]
pictures.training_cases(data)

# %% [markdown]
# ## The three functions at work
#
# The same three calls as before. Nothing carries over from the first dataset.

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
# ## Which covariance wins?
#
# Again we keep the highest peak from several starts. Gaps in log probability are in *nats*: each
# one is a factor of $e$.

# %%
additive = best_hypers(x_train, y_train, additive_cov)
non_additive = best_hypers(x_train, y_train, non_additive_cov)
experiment = Experiment.at(data, additive, non_additive)
sentences.several_starts(experiment, one_start)

# %% tags=["output-only"]
tables.results(experiment)

# %% tags=["output-only"]
sentences.which_wins(experiment)

# %% [markdown]
# ## What do the fits look like?
#
# Does the highest point along one input move as the other input changes? If so, the inputs
# interact. A sum of two curves cannot follow that.

# %% tags=["output-only"]
pictures.predictions(experiment)

# %% [markdown]
# ## Where does each go wrong?
#
# A fit that was misled by noise improves with more training cases. An additive fit that has missed
# an interaction does not.

# %% tags=["output-only"]
pictures.errors(experiment)

# %% [markdown]
# ## What does each input contribute?
#
# An additive model gives a curve for each input, whether or not the response adds up. Its band
# cannot warn us if it does not.

# %% tags=["output-only"]
pictures.additive_components(experiment)

# %% tags=["output-only"]
sentences.length_scales(experiment)

# %% [markdown]
# ## What if the hyperparameters were different?
#
# How close can the sliders bring the additive surface to the non-additive one?

# %%
Explorer(*data.train, experiment.fits.values(), x_test=data.x_test, y_test=data.y_test)
