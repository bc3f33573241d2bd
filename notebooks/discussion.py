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
# # Discussion

# %% tags=["nbval-ignore-output"]
from gp_report import compare, load_columns, own_table
from gp_report.assignment import ETHANOL, Experiment, load_dataset, pictures, sentences, tables

experiments = [Experiment.run(load_dataset(number)) for number in (1, 2)]
ethanol = compare(*load_columns(ETHANOL))
tables.files(experiments, ethanol.table)

# %% tags=["findings", "summary"]
sentences.answer(experiments)

# %% tags=["findings", "summary"]
tables.headline(experiments)

# %% tags=["findings", "readme"]
pictures.headline(experiments)

# %% [markdown]
# ## Smoothness or interaction?
#
# The spline and the non-additive GP differ in two ways, so we compare them in two steps. From the
# spline to the additive GP, only the way of smoothing changes. From there to the non-additive GP,
# the inputs become free to interact.

# %% tags=["output-only"]
tables.differences(experiments)

# %% tags=["output-only"]
sentences.smoothers(experiments)

# %% [markdown]
# A win for the additive GP would not prove that the inputs add up. An interaction can be too weak
# to be worth learning. These standard errors also cover only the luck of the test cases, and not
# that of the training cases.
#
# ## Where does a missed interaction go?
#
# Into σ, for an additive model has no other place to put it. Then σ² estimates the variance of the
# noise plus that of the interaction. The model sees its errors, but takes them for noise.

# %% tags=["output-only"]
tables.noise_levels(experiments)

# %% tags=["output-only"]
sentences.swelling(experiments)

# %% [markdown] tags=["if-shown"]
# ## Would other training cases agree?
#
# We know the function behind a stand-in, so we can draw new training cases and fit both GPs again.
# The lead in log probability is in *nats*, the units of the natural logarithm.

# %% tags=["output-only"]
pictures.other_draws(experiments)

# %% [markdown]
# ## What should not be read into this?
#
# - The gap in log probability is not a log Bayes factor. We maximised over the hyperparameters,
#   where a Bayes factor would average over them.
# - No chi-square test applies to that gap, because neither model is a special case of the other.
# - The two models' values of η cannot be compared. With $p$ inputs, the additive one's terms have a
#   total variance of $p \eta^2$.
# - A long ρ need not mean that an input is irrelevant. Its effect may be nearly a straight line.
#
# ## Does this hold for real measurements?
#
# Brinkman (1981) ran an engine on ethanol and measured its nitrogen oxides, NOx. The inputs are the
# compression ratio C and the richness E of the mixture. `compare` fits a curve for each input, and
# then tests whether an interaction explains what is left.

# %% tags=["output-only"]
own_table.sentences.answer(ethanol)

# %% tags=["output-only"]
own_table.pictures.interactions(ethanol)

# %% [markdown]
# To ask the same of a table of your own, run `gp-report TABLE` or open the `your_data` notebook.
#
# This report answers Assignment 4 of Radford Neal's STA 414/2104 (2006).
