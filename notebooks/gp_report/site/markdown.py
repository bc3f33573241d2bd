"""Markdown -> HTML, with the maths drawn as SVG so that the page needs no script or font."""

import re
from html import escape

import mistune
import ziamath
from latex2mathml.converter import convert

ziamath.config.svg2 = False  # plain paths: no ids to collide between formulas
ziamath.config.precision = 2
SIZE = 18  # pixels to the em, in the drawing


def typeset(tex: str, inline: bool) -> str:
    try:
        mathml = convert(tex, display="inline" if inline else "block")
        formula = ziamath.Math(mathml, size=SIZE)
        svg = formula.svgxml()
    except Exception as error:  # the converter's errors share no base class
        raise ValueError(f"bad TeX ({type(error).__name__}) in {tex}") from error
    # The converter passes unknown commands and stray braces without complaint.
    braces = re.sub(r"\\[{}]", "", tex)
    if "\\" in mathml or braces.count("{") != braces.count("}"):
        raise ValueError(f"bad TeX (an unknown command or unbalanced braces) in {tex}")
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    style = f"width:{width / SIZE:.2f}em;vertical-align:{-(top + height) / SIZE:.2f}em"
    drawing = formula.svg()
    return (
        f'<svg class="maths" role="img" aria-label="{escape(tex)}" style="{style}" '
        f'viewBox="{svg.attrib["viewBox"]}"{drawing[drawing.index(">") :]}'
    )


def to_html(markdown: str) -> str:
    renderer = mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True)  # the author's own
    convert_markdown = mistune.create_markdown(renderer=renderer, plugins=["math", "table"])
    renderer.register("inline_math", lambda _, tex: typeset(tex, inline=True))
    renderer.register("block_math", lambda _, tex: f'<p class="formula">{typeset(tex, False)}</p>')
    return str(convert_markdown(markdown))
