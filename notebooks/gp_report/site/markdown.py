"""nbconvert's Markdown, with attachments of any name, and dollars that stay dollars."""

import re
from html import unescape
from urllib.parse import unquote

from mistune import HTMLRenderer
from nbconvert.exporters import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

type Attachments = dict[str, dict[str, str]]  # a name -> a type of file -> its base 64


class Renderer(IPythonRenderer):
    image = HTMLRenderer.image  # pictures are embedded later, together with those written in HTML

    def text(self, text: str) -> str:
        """The parser has taken out the mathematics, so MathJax must not pair the dollars left."""
        return super().text(text).replace("$", "<span>$</span>")


def to_html(source: str, attachments: Attachments, exporter: HTMLExporter) -> str:
    renderer = Renderer(
        escape=False,
        anchor_link_text=exporter.anchor_link_text,
        exclude_anchor_links=exporter.exclude_anchor_links,
        **exporter.lexer_options,
    )
    # Editors differ on whether they write a space as %20, in the link and in the name.
    by_name = {unquote(name): files for name, files in attachments.items()}

    def attached(link: re.Match[str]) -> str:
        files = by_name.get(unquote(unescape(link["name"])), {})
        return next((f'src="data:{kind};base64,{data}"' for kind, data in files.items()), link[0])

    html = MarkdownWithMath(renderer=renderer).render(source)
    return re.sub(r"""src=(["'])attachment:(?P<name>.*?)\1""", attached, html)
