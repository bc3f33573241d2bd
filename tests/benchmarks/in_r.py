"""Runs the R scripts beside this file."""

import io
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd


def rscript(script, tables, *arguments):
    """Pass DataFrames to a script as CSV files, and read back rows of numbers."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}.csv") for i in range(len(tables))]
        for table, path in zip(tables, paths, strict=True):
            table.to_csv(path, index=False)
        command = ["Rscript", Path(__file__).with_name(script), *paths, *arguments]
        return np.loadtxt(io.BytesIO(subprocess.check_output(command)), ndmin=2)


def mgcv(tables, x_test, method):
    """Seconds, p-values and predictions for a list of (x, y)."""
    frames = [
        pd.DataFrame({"table": i, "a": x[:, 0], "b": x[:, 1], "y": y})
        for i, (x, y) in enumerate(tables)
    ]
    test = pd.DataFrame(x_test, columns=["a", "b"])
    rows = rscript("mgcv.R", [pd.concat(frames), test], method)
    return rows[:, 0], rows[:, 1], rows[:, 2:]
