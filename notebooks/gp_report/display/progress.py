"""One progress bar for terminals and notebooks."""

import io
import sys
from typing import Any

from tqdm import tqdm
lazy from IPython.display import DisplayHandle

from .channels import MARK


class _InCell(io.TextIOBase):
    """Shows the latest line as a cell's output, marked so that it is never saved."""

    handle: Any = None

    def write(self, text: str) -> int:
        if text.strip("\r\n"):
            first, self.handle = self.handle is None, self.handle or DisplayHandle()
            show = self.handle.display if first else self.handle.update
            show({"text/plain": text.strip()}, raw=True, metadata={MARK: {"progress": True}})
        return len(text)


def progress(total: int, task: str) -> tqdm:
    """A bar that appears only if the work lasts."""
    ipython = sys.modules.get("IPython")
    in_kernel = ipython and hasattr(ipython.get_ipython(), "kernel")
    stream = _InCell() if in_kernel else sys.stderr
    layout = "{desc} {bar:24} {n}/{total} [{elapsed}]"
    pace = {"delay": 1, "mininterval": 0.5}
    return tqdm(total=total, desc=task, file=stream, leave=False, bar_format=layout, **pace)
