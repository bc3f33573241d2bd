"""Runs a packaged notebook in this Python, and stops at the first error of any kind."""

import os
import sys
from collections.abc import Mapping
from importlib.resources import files
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from ..display.channels import EXPORTING

ASSIGNMENT = ("models", "dataset1", "dataset2", "discussion")
PROGRESS = "nbval-ignore-output"  # the tag of cells whose only output is a progress bar


class BuildError(RuntimeError):
    """Names the notebook and the cell at fault."""

    def __init__(self, notebook: str, index: int, cause: str) -> None:
        super().__init__(f"{notebook}, cell {index + 1}: {cause}")


def read_notebook(name: str, parameters: Mapping[str, Any] | None = None) -> NotebookNode:
    """The notebook's source, with the cell tagged "parameters" replaced if there are any."""
    text = (files("gp_report_notebooks") / f"{name}.py").read_text(encoding="utf-8")
    notebook = jupytext.reads(text, "py:percent")
    for cell in notebook.cells:
        if parameters and "parameters" in cell.metadata.get("tags", []):
            cell.source = "\n".join(f"{key} = {value!r}" for key, value in parameters.items())
    return notebook


class _Runner(NotebookClient):
    name = ""

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        kind, content = msg["msg_type"], msg["content"]
        if kind == "error":  # a widget's callback sends one too, though its cell succeeds
            raise BuildError(self.name, cell_index, f"{content['ename']}: {content['evalue']}")
        if kind == "stream" and (
            content["name"] == "stderr" or PROGRESS in cell.metadata.get("tags", [])
        ):  # progress and warnings are for the terminal; warnings also hold this machine's paths
            print(content["text"], end="", file=sys.stderr, flush=True)
            return None
        return super().process_message(msg, cell, cell_index)


def execute(notebook: NotebookNode, name: str, exporting: bool = True) -> NotebookNode:
    """Run every cell, in place."""
    # With no folders to search, the only kernel is the one in this Python.
    specs = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
    runner = _Runner(notebook, manager, record_timing=False, store_widget_state=False)
    runner.shutdown_kernel = "immediate"
    runner.name, runner.extra_arguments = name, ["--InteractiveShellApp.ignore_cwd=True"]
    with TemporaryDirectory() as profile:  # no start-up scripts, and no modules from this folder
        if os.name == "posix":  # private sockets in place of open ports
            manager.transport, manager.ip = "ipc", os.path.join(profile, "kernel")
        env = os.environ | {"IPYTHONDIR": profile, "PYTHONSAFEPATH": "1"}
        env[EXPORTING] = "1" if exporting else ""
        try:
            return runner.execute(env=env, cleanup_kc=True, stderr=DEVNULL)
        except AssertionError:  # nbclient meets Ctrl-C by closing its kernel, then trips over that
            raise KeyboardInterrupt from None
