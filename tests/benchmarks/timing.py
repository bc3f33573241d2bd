"""Timing and printing, shared by the benchmarks."""

import time
from contextlib import suppress


def seconds(work, budget=1.0):
    """The least time of `work` over as many runs as fit in the budget, and its result."""
    time.sleep(0.15)  # let the last library's spinning threads go to sleep
    times = []
    while sum(times) < budget and len(times) < 50:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def race(work, rounds):
    """Least times and results of jobs that time themselves, less those whose library is absent.

    They take turns, since a machine's speed drifts.
    """
    times, results = {}, {}
    for _ in range(rounds):
        for name, job in work.items():
            with suppress(ImportError):
                time, results[name] = job()
                times[name] = min(times.get(name, time), time)
    return times, results


def pretty(time):
    return f"{time * 1e3:.3g} ms" if time < 0.9995 else f"{time:.3g} s"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
