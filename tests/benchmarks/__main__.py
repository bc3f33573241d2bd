"""`python -m benchmarks [PART ...]`, from the tests folder."""

import sys
from importlib import import_module

if __name__ == "__main__":
    for name in sys.argv[1:] or ["search_speed", "interfaces", "verdicts", "real_tables", "parts"]:
        import_module(f"benchmarks.{name}").main()
