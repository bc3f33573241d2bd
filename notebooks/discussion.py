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
# spline to the additive GP, only the smoothing changes. From there to the non-additive GP, only
# the freedom to interact.

# %% tags=["output-only"]
tables.differences(experiments)

# %% tags=["output-only"]
sentences.smoothers(experiments)

# %% [markdown]
# A win for the additive GP means that any interaction is too weak to repay the cost of learning
# it, not that there is none. And these standard errors cover only the luck of the test cases.
#
# ## Where does a missed interaction go?
#
# Into σ. An additive model has no other place for it, so σ² comes to estimate the noise's variance
# plus the interaction's. The model knows how large its errors are, but takes them for noise.

# %% tags=["output-only"]
tables.noise_levels(experiments)

# %% tags=["output-only"]
sentences.swelling(experiments)

# %% [markdown] tags=["if-shown"]
# ## Would other training cases agree?
#
# We know the functions behind the stand-ins, so we can draw again and repeat the contest.

# %% tags=["output-only"]
pictures.other_draws(experiments)

# %% [markdown]
# ## What should not be read into this?
#
# A gap between two maximised log probabilities is not a Bayes factor, and no chi-square test
# applies, for neither model contains the other. η is not comparable between the two: the additive
# prior has variance $p \eta^2$. And a long ρ can mean nearly linear, not irrelevant.
#
# ## Does this hold for real measurements?
#
# Brinkman (1981) ran an engine on ethanol and measured its nitrogen oxides, NOx. The inputs are the
# compression ratio C and the richness E of the mixture. `compare` fits a curve for each input, and
# tests what they leave over.

# %% tags=["output-only"]
own_table.sentences.answer(ethanol)

# %% tags=["output-only"]
own_table.pictures.interactions(ethanol)

# %% [markdown]
# To ask the same of a table of your own, run `gp-report TABLE` or open the `your_data` notebook.
#
# This report answers Assignment 4 of Radford Neal's STA 414/2104 (2006).
