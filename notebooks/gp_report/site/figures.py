"""Our pictures and their captions -> numbered figures, whose panels a narrow page can stack."""

import io
from base64 import b64decode
from html import escape

from nbformat import NotebookNode
from PIL import Image

from ..display.channels import MARK
from ..display.markup import data_url, encode, plain_html


def as_figures(outputs: list[NotebookNode]) -> list[NotebookNode]:
    marks = [output.get("metadata", {}).get(MARK, {}) for output in outputs] + [{}]
    joined = set()
    for i, output in enumerate(outputs):
        if "panels" in marks[i]:
            images = output.data.get("text/html") or _cut(output, **marks[i]["panels"])
            caption = ""
            if marks[i + 1].get("caption"):
                caption = f"<figcaption>{escape(outputs[i + 1].data['text/plain'])}</figcaption>"
                joined.add(i + 1)
            figure = f'<figure class="picture"><div class="images">{images}</div>{caption}</figure>'
            output.data = {"text/html": plain_html(figure)}
    return [output for i, output in enumerate(outputs) if i not in joined]


def _cut(output: NotebookNode, count: int, columns: int, width: int) -> str:
    sheet, tags = Image.open(io.BytesIO(b64decode(output.data["image/png"]))), []
    across, down = sheet.width // columns, sheet.height // -(-count // columns)
    for i in range(count):
        top, left = down * (i // columns), across * (i % columns)
        png = encode(sheet.crop((left, top, left + across, top + down)), compress_level=3)
        alt = f"Panel {i + 1} of the same figure." if i else escape(output.data["text/plain"])
        tags.append(f'<img src="{data_url(png, "png")}" alt="{alt}" width="{width}">')
    return "".join(tags)
