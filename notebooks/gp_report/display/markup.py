"""Small pieces of HTML. The exporter uses these too, so they load no pandas or Matplotlib."""

import io
from base64 import b64encode
from typing import Any

from PIL import Image


def plain_html(html: str, tag: str = "div") -> str:
    """These classes stop Jupyter from typesetting a name such as $x$."""
    return f'<{tag} class="tex2jax_ignore mathjax_ignore">{html}</{tag}>'


def encode(image: Image.Image, format: str = "png", **options: Any) -> bytes:
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def data_url(image: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(image).decode()}"
