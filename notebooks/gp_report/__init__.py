"""What the notebooks call. The names here are the public ones; the README describes them.

Each is imported on first use, so that `accelerated` does not wait for pandas and Matplotlib.
"""

lazy from .assignment.accelerated.covariances import accelerated, combined_cov
lazy from .assignment.explorer.sliders import Explorer
lazy from .assignment.fitting.search import best_hypers
lazy from .own_table.regressor import InteractionRegressor as InteractionRegressor
lazy from .own_table.result import compare
lazy from .reading.loading import load_columns
lazy from .reading.tables import read_table

# InteractionRegressor is left out, so that `import *` needs no scikit-learn.
__all__ = [
    "Explorer",
    "accelerated",
    "best_hypers",
    "combined_cov",
    "compare",
    "load_columns",
    "read_table",
]
