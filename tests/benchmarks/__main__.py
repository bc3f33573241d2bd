"""`python -m benchmarks [PART ...]`, from the tests folder."""

import sys
from importlib import import_module

PARTS = (
    "search_speed",
    "interfaces",
    "page_sliders",
    "exports",
    "effects",
    "command",
    "left_out",
    "verdicts",
    "real_tables",
    "parts",
)

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        import_module(f"benchmarks.{name}").main()
