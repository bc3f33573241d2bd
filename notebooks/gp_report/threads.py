"""How the work uses the machine's cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

WORKERS = min(4, os.cpu_count() or 1)

_controller = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager:
    """On matrices as small as ours, BLAS's own threads spend their time waiting for each other."""
    return _controller().limit(limits=1, user_api="blas")


def side_by_side[A, B](work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """`map`, a few items at a time. NumPy lets other threads run while it computes."""
    items = list(items)
    if len(items) < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        for i in range(0, len(items), 2 * WORKERS):  # so that results cannot pile up in memory
            yield from pool.map(work, items[i : i + 2 * WORKERS])
