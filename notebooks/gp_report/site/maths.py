"""MathJax, run once at export, so that the page needs no script or font for its mathematics."""

import json
from collections.abc import Iterator
from importlib.resources import files

import quickjs
from bs4 import BeautifulSoup, NavigableString

MATHJAX = files("mathjax") / "static/mathjax/es5"
PARTS = "loader", "core", "adaptors/liteDOM", "input/tex-full", "output/svg", "output/svg/fonts/tex"
# Where JupyterLab does not look for mathematics either.
SKIPPED = "script, style, pre, code, textarea, svg, math, .tex2jax_ignore, .mathjax_ignore"


def typeset(page: BeautifulSoup) -> Iterator[str]:
    """Yields a warning for each formula that stays as its source."""
    texts = [
        text
        for text in page.select("main")[0].find_all(string=True)
        if type(text) is NavigableString and ("$" in text or "\\" in text) and len(text) > 1
        if text.parent and not text.parent.css.closest(SKIPPED)
    ]
    if not texts:
        return
    engine = quickjs.Context()
    engine.eval((files(__package__) / "maths.js").read_text(encoding="utf-8"))
    for part in PARTS:
        engine.eval((MATHJAX / f"{part}.js").read_text(encoding="utf-8"))
    result = json.loads(engine.get("typeset")(json.dumps(texts)))
    for text, html in zip(texts, result["pieces"], strict=True):
        piece = BeautifulSoup(html, "html.parser")
        for link in piece.select("a:not([href^='#'], [href^='http'])"):  # such as a script's
            link.name, link.attrs = "g", {}
        text.replace_with(piece)
    page.select("head")[0].append(page.new_tag("style", string=result["style"]))
    yield from result["warnings"]
