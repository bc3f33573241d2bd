"""Runs a packaged notebook, and stops at the first error of any kind."""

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
from jupyter_core.utils import run_sync
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode

from ..display.channels import EXPORTING, MARK

ASSIGNMENT = ("models", "dataset1", "dataset2", "discussion")


class BuildError(RuntimeError):
    """Names the notebook and the cell at fault."""

    def __init__(self, notebook: str, index: int, cause: str) -> None:
        super().__init__(f"{notebook}, cell {index + 1}: {cause}")


class Runner(ExecutePreprocessor):
    launch: dict[str, Any] = {}  # further arguments for the kernel's process

    def start_new_kernel(self, **options: Any) -> None:
        super().start_new_kernel(**options | self.launch)

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        kind, content = msg["msg_type"], msg["content"]
        if kind == "error":  # a widget's callback sends one, yet its cell succeeds
            name = self.resources["metadata"]["name"]
            raise BuildError(name, cell_index, f"{content['ename']}: {content['evalue']}")
        # Progress and warnings are for the terminal. Warnings also hold this machine's paths.
        if content.get("metadata", {}).get(MARK, {}).get("progress"):
            print(f"\r{content['data']['text/plain']:60}\r", end="", file=sys.stderr, flush=True)
        elif kind == "stream" and content["name"] == "stderr":
            print(content["text"], end="", file=sys.stderr, flush=True)
        else:
            return super().process_message(msg, cell, cell_index)
        return None


def read_notebook(name: str, parameters: Mapping[str, Any] | None = None) -> NotebookNode:
    """A packaged notebook's source, with the cell tagged "parameters" replaced if there are any."""
    text = (files("gp_report_notebooks") / f"{name}.py").read_text(encoding="utf-8")
    notebook = jupytext.reads(text, "py:percent")
    for cell in notebook.cells:
        if parameters and "parameters" in cell.metadata.get("tags", []):
            cell.source = "\n".join(f"{key} = {value!r}" for key, value in parameters.items())
    return notebook


def run_packaged(notebook: NotebookNode, name: str, exporting: bool = True) -> NotebookNode:
    """Run every cell, in place, in this Python and with none of the user's settings."""
    specs = KernelSpecManager(kernel_dirs=[])  # with no folders to search, it finds only ours
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
    runner = Runner(record_timing=False, store_widget_state=False)
    runner.extra_arguments = ["--InteractiveShellApp.ignore_cwd=True"]
    with TemporaryDirectory() as profile:  # no start-up scripts, and no modules from this folder
        if os.name == "posix":  # private sockets in place of open ports
            manager.transport, manager.ip = "ipc", os.path.join(profile, "kernel")
        settings = {"IPYTHONDIR": profile, "PYTHONSAFEPATH": "1", EXPORTING: "1" * exporting}
        settings["OPENBLAS_NUM_THREADS"] = "1"  # these matrices are too small to share out
        runner.launch = {"env": os.environ | settings, "stderr": DEVNULL}
        try:
            return runner.preprocess(notebook, {"metadata": {"name": name}}, manager)[0]
        except AssertionError:  # nbclient meets Ctrl-C by closing its kernel, then trips over that
            raise KeyboardInterrupt from None
        finally:
            if runner.kc is not None:
                runner.kc.stop_channels()
            if manager.has_kernel:
                run_sync(manager.shutdown_kernel)(now=True)
