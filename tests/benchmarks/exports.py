"""`--to article` beside `--to html`, in Chromium, on the notebooks in other projects' sources."""

import logging
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.timing import header, row
from side_by_side import differences, export

SOURCES = "nbclient==0.11.0", "nbconvert==7.18.0", "nbsphinx==0.9.8", "nbval==0.11.0"


def notebooks(source, folder):
    name = source.partition("=")[0]
    download = "pip", "download", "--quiet", "--no-deps", "--no-binary", name, "--dest", folder
    subprocess.run([sys.executable, "-m", *download, source], check=True, capture_output=True)
    shutil.unpack_archive(next(Path(folder).glob("*.tar.gz")), folder)
    return sorted(Path(folder).rglob("*.ipynb"))


def main():
    logging.disable()
    header("Source", "Notebooks", "`html` fails", "`article` fails", "Something is missing")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for source in SOURCES:
            with TemporaryDirectory() as folder:
                paths, failures, gaps = notebooks(source, folder), {"html": 0, "article": 0}, 0
                for path in paths:
                    pages = []
                    for format in failures:
                        try:
                            pages.append(export(path, format))
                        except Exception:  # some of these notebooks are broken on purpose
                            failures[format] += 1
                    if len(pages) == 2 and (missing := differences(browser, *pages)):
                        gaps += 1
                        print(path.name, missing, file=sys.stderr)
                row(source, len(paths), *failures.values(), gaps)
