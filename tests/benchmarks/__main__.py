"""`python -m benchmarks [search_speed] [interfaces] [verdicts]`, from the tests folder."""

import sys
from importlib import import_module

for name in sys.argv[1:] or ["search_speed", "interfaces", "verdicts"]:
    import_module(f"benchmarks.{name}").main()
