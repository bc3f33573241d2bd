# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["notebook-only"]
# # Do my inputs interact?
#
# Set `table` to the path of a CSV, TSV, text or xlsx file, then run all the cells. It opens on
# Brinkman's (1981) measurements of an engine burning ethanol.

# %%
from gp_report import compare, load_columns
from gp_report.own_table import error_tables, table_figures, table_text

# %% tags=["parameters"]
table = "../data/ethanol.csv"
response = None  # a column's name; by default the last column
inputs = None  # a list of names; by default the other numeric columns
test = None  # the path of a test table; by default, cross-validation

# %% tags=["nbval-ignore-output"]
result = compare(*load_columns(table, response, inputs, test))
errors = error_tables.comparison(result)

# %% tags=["findings", "summary"]
table_text.verdict(result)

# %% [markdown]
# ## Which model predicts best?
#
# Inputs *add up* if the effect of each is the same whatever the others are. The additive Gaussian
# process (GP) and the spline assume so. The non-additive GP does not, and the combined GP has a
# part of each kind.

# %% tags=["summary"]
errors

# %%
table_text.held_out(result)

# %% [markdown]
# The verdict does not come from this table. It comes from a score test of the additive fit's
# residuals, which can detect an interaction too weak to improve predictions. Both concern the
# response on its present scale: effects that multiply would add up in its logarithm.
#
# ## What do the fits look like?

# %%
table_figures.predictions(result)

# %%
table_figures.uncertainty(result)

# %% [markdown]
# ## What does each input do on its own?
#
# These curves describe association in this table. When inputs are strongly correlated, the data
# cannot say which of them owns an effect, and the bands widen.

# %%
table_figures.additive_components(result)

# %% [markdown]
# ## What do they do together?

# %%
table_figures.interaction(result)

# %% [markdown]
# ## Can the fit be trusted?
#
# The models assume noise of one size, and both they and the test assume independent rows. Repeated
# measurements of one subject, or a drift over time, can pass for structure.

# %%
table_figures.residuals(result)

# %% [markdown]
# ## What are the hyperparameters?
#
# σ is the noise, η the size of the function's swings, and ρ the distance along an input over which
# it changes course. A long ρ can mean nearly linear, not irrelevant. η is not comparable between
# models.

# %%
error_tables.hyperparameters(result)

# %%
table_figures.explorer(result)
