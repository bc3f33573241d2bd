"""Contours quick enough for a slider.

Matplotlib draws the axes, labels and dots once, as a layer of ink. Each frame is then an array of
palette numbers, colour band * SHADES + ink, which needs no drawing and little encoding.
"""

import re
import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from gp_helpers import Array

from ...display.contours import label_plane
from ...display.plane import Plane
from ...display.style import HEIGHTS, short, styled
from ...display.ticks import spell_out_ticks

SIZE, DPI = (3.6, 3.0), 160
SHADES = 12  # of ink; leaves room in a palette of 256 for white and 20 bands
FONT_SIZE, LEADING, LINE_LENGTH = 19, 26, 50  # of a still's caption: pixels, pixels and characters


class Canvas:
    @styled
    def __init__(self, plane: Plane, cases: Array, levels: Array, response: str) -> None:
        self.plane, self.levels = plane, levels
        figure = Figure(SIZE, DPI, layout="constrained")
        agg, (axes, bar) = FigureCanvasAgg(figure), figure.subplots(1, 2, width_ratios=[20, 1])
        axes.scatter(*plane.dots(cases), s=6, c="black", lw=0)
        label_plane(axes, plane, "")
        bar.set(xticks=[], ylim=levels[[0, -1]], ylabel=short(response))
        bar.yaxis.tick_right()
        bar.yaxis.set_label_position("right")
        bar.spines[:].set_visible(True)
        spell_out_ticks(figure)
        agg.draw()
        darkness = 1 - np.asarray(agg.buffer_rgba())[..., 0] / 255
        self.background = np.rint(darkness * (SHADES - 1)).astype(np.uint8)

        def box(ax: Axes) -> tuple[slice, slice]:
            left, bottom, right, top = map(round, ax.bbox.extents)
            return slice(len(darkness) - top, len(darkness) - bottom), slice(left, right)

        self.box, key = box(axes), self.background[box(bar)]
        key += SHADES * self._bands(np.linspace(levels[-1], levels[0], len(key)))[:, None]
        # The darkest end of the colour map is left out, so that black dots show on it.
        bands = colormaps[HEIGHTS](np.linspace(0.08, 1, len(levels) - 1))[:, :3]
        colours = np.vstack([[1, 1, 1], bands])[:, None] * np.linspace(255, 0, SHADES)[:, None]
        self.palette = colours.astype(np.uint8).tobytes()
        self.colours, self.dots = colours[1:, 0].astype(int), plane.dots(cases)

    @property
    def layout(self) -> dict[str, Any]:
        """How the page's script is to paint the same picture, inside the same axes."""
        (rows, columns), (height, width) = self.box, self.background.shape
        size = {"width": columns.stop - columns.start, "height": rows.stop - rows.start}
        ticks = self.plane.across, self.plane.up
        shares = [(at - t[0]) / np.ptp(t) for at, t in zip(self.dots, ticks, strict=True)]
        return {
            "box": {
                "left": columns.start / width,
                "top": rows.start / height,
                "width": size["width"] / width,
                "height": size["height"] / height,
            },
            "size": size,
            "colours": np.c_[self.colours, np.full(len(self.colours), 255)],
            "dots": np.transpose(shares).round(3),
        }

    def _bands(self, values: Array) -> Array:
        """1 for the lowest band and up. Values off the scale take the colour of its end."""
        steps = (values - self.levels[0]) / (self.levels[1] - self.levels[0])
        return (steps + 1).clip(1, len(self.levels) - 1).astype(np.uint8)

    def draw(self, values: Array | None) -> Image.Image:
        """The contours of one value a grid point; or, for None, empty axes."""
        pixels = self.background.copy()
        if values is not None:
            field = pixels[self.box]
            # Single precision is enough once the level of the scale is taken off.
            grid = (self.plane.image(values)[::-1] - self.levels[0]).astype(np.float32)
            inner = 0.5, 0.5, grid.shape[1] - 0.5, grid.shape[0] - 0.5  # grid points are centres
            fine = Image.fromarray(grid).resize(field.shape[::-1], Image.Resampling.BICUBIC, inner)
            field += SHADES * self._bands(np.asarray(fine) + self.levels[0])
        image = Image.fromarray(pixels)
        image.putpalette(self.palette)
        return image


def captioned(image: Image.Image, text: str) -> Image.Image:
    """The image, with this text below it. Lines break only after punctuation."""
    text = re.sub(r"(?<![,.:]) ", "\N{NO-BREAK SPACE}", text)
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, LINE_LENGTH)]
    sheet = Image.new("RGB", (image.width, image.height + LEADING * len(lines) + 8), "white")
    sheet.paste(image)
    font = ImageFont.truetype(findfont("DejaVu Sans"), FONT_SIZE)
    for i, line in enumerate(lines):
        ImageDraw.Draw(sheet).text((FONT_SIZE, image.height + LEADING * i), line, "black", font)
    return sheet
