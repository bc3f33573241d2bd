"""A module's source, highlighted, a few functions at a time."""

import inspect
from collections.abc import Callable
from types import ModuleType

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .markup import plain_html


def highlighted(source: str) -> str:
    """With its colours inline, so that it looks the same in Jupyter and on the page."""
    formatter = HtmlFormatter(noclasses=True, nobackground=True, style="xcode", cssclass="code")
    return highlight(source, PythonLexer(), formatter)


class Code:
    def __init__(self, source: str) -> None:
        self.source = source

    def __repr__(self) -> str:
        return self.source

    def _repr_html_(self) -> str:
        return plain_html(highlighted(self.source))


class Listing:
    """Shows the functions that are asked for, and at the end whatever is left."""

    def __init__(self, module: ModuleType) -> None:
        self.module, self.unseen = module, inspect.getsource(module)

    def show(self, *names: str) -> Code:
        functions: list[Callable] = [getattr(self.module, name) for name in names]
        sources = list(map(inspect.getsource, functions))
        for source in sources:
            self.unseen = self.unseen.replace(f"\n\n{source}", "")
        return Code("\n\n".join(sources))

    def show_the_rest(self) -> Code:
        return Code(self.unseen)
