"""Small pieces of HTML. The exporter uses these too, so they load no pandas or Matplotlib."""

import io
import json
from base64 import b64encode
from html import escape
from typing import Any

from PIL import Image


def plain_html(html: str, tag: str = "div") -> str:
    """These classes stop Jupyter from typesetting a name such as $x$."""
    return f'<{tag} class="tex2jax_ignore mathjax_ignore">{html}</{tag}>'


def json_attribute(name: str, content: dict[str, Any]) -> str:
    """For a script to read. Arrays become lists."""
    text = json.dumps(content, separators=(",", ":"), default=lambda array: array.tolist())
    return f"{name}='{escape(text, quote=False).replace("'", '&#39;')}'"


def encode(image: Image.Image, format: str = "png", **options: Any) -> bytes:
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def data_url(image: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(image).decode()}"
