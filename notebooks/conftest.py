"""nbval compares each output's plain text. Its HTML can hold pictures, whose last bits vary."""

from typing import Any


def pytest_collectstart(collector: Any) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
