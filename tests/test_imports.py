"""Importing the package costs little until a name is used."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("use", "loaded"), [("", []), ("gp_report.accelerated", ["scipy"]), ("gp_report.cli", [])]
)
def test_heavy_libraries_wait_until_they_are_needed(use, loaded):
    program = f"""
import sys, gp_report, gp_report.cli
{use}
print(*(name for name in ("scipy", "pandas", "matplotlib") if name in sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == loaded
