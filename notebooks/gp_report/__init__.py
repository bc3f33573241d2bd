"""What the notebooks call. The names here are the public ones; the README describes them.

Each is imported on first use, so that `accelerated` does not wait for pandas and Matplotlib.
"""

lazy from .analysis.comparison import compare
lazy from .engine.covariances import accelerated, combined_cov
lazy from .explorer.sliders import Explorer
lazy from .fitting.search import best_hypers
lazy from .reading.loading import load_columns
lazy from .reading.tables import read_table

__all__ = [
    "Explorer",
    "accelerated",
    "best_hypers",
    "combined_cov",
    "compare",
    "load_columns",
    "read_table",
]
