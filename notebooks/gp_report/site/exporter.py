"""`jupyter nbconvert --to article`: nbconvert's HTML export, as one offline page.

nbconvert loads this file on every run, whatever the format, so all else waits until it is used.
"""

import os
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from nbconvert.exporters import HTMLExporter
from nbconvert.preprocessors import ExecutePreprocessor, TagRemovePreprocessor
from nbformat import NotebookNode
from traitlets import Bool, default
lazy from bs4 import BeautifulSoup

from ..display.channels import EXPORTING
lazy from . import cells, images, layout, markdown, maths


class Executor(ExecutePreprocessor):
    """What `--execute` turns on. It tells the kernel that its outputs are for a page."""

    def start_new_kernel(self, **options: Any) -> None:
        super().start_new_kernel(**{"env": os.environ | {EXPORTING: "1"}} | options)


class ArticleExporter(HTMLExporter):
    export_from_notebook = "Article"
    show_code = Bool(True, help="Whether the page opens with its code shown.").tag(config=True)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.register_preprocessor(lambda nb, found: cells.prepare(nb, found, self), enabled=True)

    @default("default_preprocessors")
    def _with_our_executor(self) -> list[Any]:
        """Tags are applied again after running, or outputs that they removed would come back."""
        usual = HTMLExporter.default_preprocessors.default()
        at = usual.index("nbconvert.preprocessors.ExecutePreprocessor")
        return [*usual[:at], Executor, TagRemovePreprocessor, *usual[at + 1 :]]

    @default("template_name")
    def _article(self) -> str:
        return "article"

    @default("extra_template_basedirs")
    def _beside_this_file(self) -> list[str]:
        return [str(Path(__file__).with_name("templates")), os.getcwd()]

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        return markdown.to_html(source, context.get("cell", {}).get("attachments", {}), self)

    def from_notebook_node(  # type: ignore[override]  # as nbconvert's own does
        self, nb: NotebookNode, resources: dict[str, Any] | None = None, **options: Any
    ) -> tuple[str, dict[str, Any]]:
        html, resources = super().from_notebook_node(nb, resources, **options)
        page = BeautifulSoup(html, "html.parser")
        folder = Path(resources["metadata"].get("path", ""))
        layout.arrange(page, nb.metadata.get("title"), self.show_code)
        for warning in [*images.embed(page, folder, self.sanitize_html), *maths.typeset(page)]:
            self.log.warning("%s", warning)
        return str(page), resources
