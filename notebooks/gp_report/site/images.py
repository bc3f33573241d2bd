"""Puts the pictures that a page links to inside it."""

import mimetypes
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup

from ..display.markup import data_url


def embed(page: BeautifulSoup, folder: Path, confined: bool) -> Iterator[str]:
    """Yields a warning for each that stays a link. If `confined`, it reads only from `folder`."""
    for image in page.select("img[src]:not([src^='data:'])"):
        link = str(image["src"])
        names = link, unquote(link), unquote(link.partition("?")[0])
        path = next(((folder / n).resolve() for n in names if (folder / n).is_file()), None)
        # Only pictures, or a link could publish any file of whoever exports the notebook.
        family, _, kind = (path and mimetypes.guess_file_type(path)[0] or "").partition("/")
        if path and family == "image" and (not confined or path.is_relative_to(folder.resolve())):
            image["src"] = data_url(path.read_bytes(), kind)
        else:
            yield f"{link} is not a picture in the notebook or beside it, so it stays a link."
