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

# %% [markdown] tags=["notebook-only"]
# # Which of my inputs interact?

# %% [markdown] tags=["notebook-only"]
# Set `table` to the path of a text table or a workbook, then run all the cells. It opens on
# Whiteside's weekly gas use in one house, before and after its walls were insulated.

# %%
from gp_report import compare, load_columns
from gp_report.own_table import pictures, sentences, tables

# %% tags=["parameters"]
table = "../data/whiteside.csv"
response = None  # a column's name; by default the last column
inputs = None  # a list of names; by default the others, but dates and identifiers
exclude = None  # a list of names to leave out
group = None  # the column that names each row's subject, site or batch
time = None  # the column that says when each row was observed
weights = None  # the column with a share's trials, or with how many cases each row stands for
exposure = None  # the column to which a count is in proportion
scale = None  # "recorded", "log" or "log odds": the one on which to test
pairs = None  # a list of pairs of names: the only ones to test
categories = None  # a list of columns that hold classes, though they are coded in numbers
missing = None  # a list of values that stand for a missing one; by default, far runs of nines
test = None  # the path of a test table; by default, cross-validation
sheet = header = encoding = None  # only if a message asks for one

# %% tags=["nbval-ignore-output"]
roles = {"time": time, "weights": weights, "exposure": exposure}
codes = {"categories": categories, "missing": missing}
columns = load_columns(
    table, response, inputs, test, exclude, group, sheet, header, encoding, **roles, **codes
)
result = compare(*columns, pairs=pairs, scale=scale)
tables.files(result)

# %% tags=["findings", "summary"]
sentences.answer(result)

# %% [markdown] tags=["if-shown"]
# ## Which pairs interact?
#
# Two inputs interact if the effect of one depends on the other. Each pair is judged with the other
# real interactions allowed for.

# %%
pictures.ranked_pairs(result)

# %%
tables.ranked_pairs(result)

# %% [markdown] tags=["if-shown"]
# ## How does one change the other's effect?

# %% tags=["readme"]
pictures.interactions(result)

# %% [markdown] tags=["if-shown"]
# Here is the strongest interaction in numbers.

# %%
tables.effects(result)

# %% [markdown] tags=["notebook-only"]
# For any other inputs, call `result.effects(input, by=...)`, `result.means(input, by=...)` or
# `result.plot(first, second)`.

# %% [markdown]
# ## What does each input do on its own?
#
# These are associations in this table, not causes. Where inputs move together, the data cannot say
# which of them owns an effect, and the intervals widen.

# %%
pictures.own_effects(result)

# %% [markdown]
# ## How well does it predict, and can it be trusted?

# %%
sentences.trust(result)

# %%
pictures.residuals(result)

# %% tags=["summary"]
tables.errors(result)

# %% [markdown] tags=["folded"]
# ## The method and its hyperparameters
#
# The model is a Gaussian process (GP): a sum of terms, with a curve for each input and a surface
# for each interaction that passes a test. Beside the curves, each pair gets an F test in a few
# shapes: a plain product, a product of ranks, a corner, and a smooth surface. Their p-values are
# joined into one, which is then multiplied by the number of pairs.
#
# The answer belongs to the response's scale, and an input that is missing from the table can pass
# for an interaction. A pair that was picked from many tends to look larger than it is.

# %%
tables.hyperparameters(result)

# %% [markdown]
# To predict, that sum takes on any further pairs that help. It is then blended with GPs over all
# the inputs at once, by how well each predicts rows that it leaves out.

# %%
sentences.blend(result)
