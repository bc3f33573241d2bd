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
# # Discussion

# %% tags=["nbval-ignore-output"]
from gp_report import compare, load_columns
from gp_report.assignment import dataset_figures, discussion_text, result_tables
from gp_report.assignment.datasets import ETHANOL, load_dataset
from gp_report.assignment.experiment import Experiment
from gp_report.assignment.simulation import detection_study
from gp_report.own_table import error_tables, table_figures, table_text

experiments = [Experiment.run(load_dataset(number)) for number in (1, 2)]
ethanol = compare(*load_columns(ETHANOL))
ethanol_table = error_tables.comparison(ethanol, "ethanol")

# %% tags=["findings", "summary"]
discussion_text.answers(experiments, ethanol)

# %% [markdown]
# ## What do the results show about each dataset?
#
# The non-additive GP can fit an additive function; it needs more data to do so. A win for the
# additive GP therefore means that any interaction is too weak to repay the cost of learning it,
# not that there is none.

# %%
discussion_text.properties(experiments)

# %% [markdown]
# Two cautions apply to the hyperparameters. η is not comparable between the covariances, since the
# additive prior has variance $p \eta^2$ about its level. And a long ρ can mean that an input acts
# almost linearly, not that it is irrelevant.
#
# ## Smoothness or interaction?
#
# The spline and the non-additive GP differ in two ways, so we compare them in two steps. Spline
# against additive GP changes only how the curves are smoothed. Additive against non-additive GP
# keeps the kind of smoothness and changes whether the inputs can interact.

# %%
result_tables.contrasts(experiments)

# %% [markdown]
# These standard errors cover the luck of the test cases alone. Another training set would give
# other fits, and could reverse a small gap.
#
# ## Where does a missed interaction go?
#
# Into σ. An additive model has no other place for it, so σ² comes to estimate the noise variance
# plus the variance of the interaction. The model then knows how large its errors are, but takes
# them for noise that no model could remove.

# %%
result_tables.noise_levels(experiments)

# %%
discussion_text.swelling(experiments)

# %% [markdown]
# ## Did training probability foretell test error?
#
# The probability of the training data averages over functions, so it does not simply reward
# flexibility. But a gap between two maximised log probabilities is not
# a Bayes factor. Nor does a chi-square test apply, for neither model contains the other.

# %%
discussion_text.foresight(experiments)

# %% [markdown]
# ## How strong must an interaction be to win?
#
# We simulate two waves of amplitude one and add a growing interaction. Beside the contest of
# covariances we run a score test, which asks only whether the additive fit's residuals line up
# with products of smooth functions of the inputs.

# %% tags=["nbval-ignore-output"]
study = detection_study(amplitudes=[0, 0.1, 0.2, 0.3, 0.4], tables=20)

# %%
dataset_figures.detection(study)

# %%
discussion_text.detection(study)

# %%
discussion_text.score_tests(experiments)

# %% [markdown]
# To win, the non-additive GP must first make up what it loses on the additive part. So for other
# tables we take the verdict from the score test, and add a **combined GP**: the sum of an additive
# and a non-additive covariance, each with its own η and ρs.
#
# ## Does this hold for real measurements?
#
# Brinkman (1981) ran an engine on ethanol and measured its nitrogen oxides, NOx, in µg/J. The
# inputs are the compression ratio C and the equivalence ratio E, the richness of the fuel mixture.
# There is no test set, so we standardise and cross-validate.

# %%
table_text.verdict(ethanol)

# %%
ethanol_table

# %%
table_text.held_out(ethanol)

# %%
table_figures.predictions(ethanol)

# %%
table_figures.interaction(ethanol)

# %% [markdown]
# In lean mixtures (low E), more compression brings more NOx; in rich ones it makes little
# difference. An additive model has to give both the same slope.
#
# Additivity belongs to a scale. Effects that multiply will interact in a response and add up in
# its logarithm, so this verdict is about NOx as it was recorded.
