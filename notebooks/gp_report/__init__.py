"""What the notebooks call. The names here are the public ones; the README describes them."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Explorer": "explorer.sliders",
    "accelerated": "engine.covariances",
    "best_hypers": "fitting.search",
    "combined_cov": "engine.covariances",
    "compare": "analysis.comparison",
    "load_columns": "reading.loading",
    "read_table": "reading.tables",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `accelerated` does not wait for pandas and Matplotlib."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gp_report' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
