"""`jupyter nbconvert --to article`: a notebook as one offline page, with working sliders."""

from pathlib import Path
from typing import Any

from jinja2 import Environment
from nbconvert.exporters import TemplateExporter
from nbconvert.preprocessors import TagRemovePreprocessor
from nbformat import NotebookNode
from traitlets import Bool, default

from .outline import outline
from .running import Runner


class ArticleExporter(TemplateExporter):
    export_from_notebook = "Article"
    output_mimetype = "text/html"
    default_preprocessors = [Runner, TagRemovePreprocessor]
    show_code = Bool(True, help="Whether the page opens with its code shown.").tag(config=True)

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    @default("template_name")
    def _article(self) -> str:
        return "article"

    @default("extra_template_basedirs")
    def _beside_this_file(self) -> list[str]:
        return [str(Path(__file__).with_name("templates"))]

    def _create_environment(self) -> Environment:
        environment = super()._create_environment()
        environment.autoescape = environment.trim_blocks = True
        return environment

    def _preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super()._preprocess(nb, resources)
        page = outline(nb, resources["metadata"]["name"])
        return nb, resources | {"page": page, "show_code": self.show_code}
