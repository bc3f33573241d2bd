"""One progress bar for terminals and notebooks."""

import io
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm
lazy from IPython.display import DisplayHandle

from .channels import MARK

_is_inside_another = ContextVar("is_inside_another", default=False)


class _InCell(io.TextIOBase):
    """Shows the latest line as a cell's output, marked so that it is never saved."""

    handle: Any = None

    def write(self, text: str) -> int:
        if text.strip("\r\n"):
            first, self.handle = self.handle is None, self.handle or DisplayHandle()
            show = self.handle.display if first else self.handle.update
            show({"text/plain": text.strip()}, raw=True, metadata={MARK: {"progress": True}})
        return len(text)


@contextmanager
def progress(task: str, total: int | None = None) -> Iterator[Callable[[], Any]]:
    """Gives a function to call after each step. A bar appears only if the work lasts."""
    ipython = sys.modules.get("IPython")
    in_kernel = ipython and hasattr(ipython.get_ipython(), "kernel")
    options = {
        "file": _InCell() if in_kernel else sys.stderr,
        "bar_format": "{desc} {bar:24} {n}/{total} [{elapsed}]"
        if total
        else "{desc}: step {n} [{elapsed}]",
        "disable": _is_inside_another.get(),
    }
    pace = {"delay": 1, "mininterval": 0.5, "miniters": 1}
    with (
        _is_inside_another.set(True),
        tqdm(total=total, desc=task, leave=False, **options, **pace) as bar,
    ):
        yield bar.update


def each[T](items: Collection[T], task: str) -> Iterator[T]:
    """The items, with a bar that shows how many have been begun."""
    with progress(task, len(items)) as advance:
        for item in items:
            advance()
            yield item
