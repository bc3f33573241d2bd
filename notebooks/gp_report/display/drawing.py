"""The two drawings that many figures share: contours on one scale, and additive components."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gp_helpers import Array

from ..fitting.fits import ADDITIVE, SPLINE, Fit
from ..fitting.search import sample_rows
from ..fitting.spline import Spline
from .plane import Plane
from .style import COLOURS, HEIGHTS, SIGNED, WIDTH, levels_for, panels, short


def label_plane(axes: Axes, plane: Plane, title: str) -> None:
    axes.set_title(title, color=COLOURS.get(title, "black"), fontweight="bold")
    axes.set_xlabel(short(plane.inputs[plane.pair[0]]))
    axes.set_ylabel(short(plane.inputs[plane.pair[1]]))
    axes.set(xlim=plane.across[[0, -1]], ylim=plane.up[[0, -1]], box_aspect=1)
    axes.locator_params(nbins=4, steps=[1, 2, 5, 10], min_n_ticks=3)
    axes.spines[:].set_visible(True)


def contours(
    plane: Plane,
    surfaces: dict[str, Array],
    scale: str,
    cases: Array | None = None,
    colours: str = HEIGHTS,
    fade: bool = False,
) -> Figure:
    """A panel for each surface, all on one colour scale, with the cases on top."""
    count = len(surfaces)
    rows, columns = (2, 2) if count == 4 else (1, count)
    height = {1: 3.8, 2: 3.3, 3: 2.5, 4: 6.2}[count]
    figure, axes = panels(rows, columns, height, sharex=True, sharey=True)
    figure.set_figwidth(4.8 if count == 1 else WIDTH)
    remoteness = plane.image(np.zeros(len(plane.points)))
    if fade and cases is not None:
        remoteness = plane.remoteness(cases)
    near = remoteness.ravel() == 0  # wild guesses far from the data must not set the scale
    levels = levels_for(*(values[near] for values in surfaces.values()), signed=colours == SIGNED)
    for ax, (name, values) in zip(axes, surfaces.items(), strict=True):
        grid = plane.across, plane.up, plane.image(values)
        filled = ax.contourf(*grid, levels=levels, cmap=colours, extend="both" if fade else None)
        ax.contour(*grid, levels=levels, colors="black", linewidths=0.3, alpha=0.4, linestyles="-")
        if fade:
            _veil(ax, plane, remoteness)
        if cases is not None:
            ax.scatter(
                *plane.dots(cases), s=7, c="black", ec="white", lw=0.3, zorder=4, clip_on=False
            )
        label_plane(ax, plane, name)
        ax.label_outer()
    figure.colorbar(filled, ax=axes, label=short(scale, 40), shrink=0.6 if rows > 1 else 0.85)
    return figure


def _veil(ax: Axes, plane: Plane, remoteness: Array) -> None:
    white = np.ones((*remoteness.shape, 4))
    white[..., 3] = 0.85 * remoteness
    extent = plane.across[0], plane.across[-1], plane.up[0], plane.up[-1]
    ax.imshow(
        white, extent=extent, origin="lower", aspect="auto", interpolation="bilinear", zorder=2.2
    )


def components(
    additive: Fit, spline: Spline, inputs: list[str], response: str
) -> tuple[Figure, Any]:
    """A panel for each input on one vertical scale: the GP's curve and band, the spline, a rug."""
    columns = min(len(inputs), 2 if len(inputs) <= 4 else 3)
    rows = -(-len(inputs) // columns)
    figure, axes = panels(rows, columns, 1.1 + 2.1 * rows, sharey=True)
    for j, name in enumerate(inputs):
        ax, colour = axes[j], COLOURS[ADDITIVE]
        values, mean, sd = additive.component(j)
        ax.fill_between(values, mean - 2 * sd, mean + 2 * sd, color=colour, alpha=0.2, lw=0)
        ax.plot(values, mean, color=colour, label=ADDITIVE)
        ax.plot(values, spline.component(j, values), "--", color=COLOURS[SPLINE], label=SPLINE)
        rug = additive.x[sample_rows(len(additive.x), 500), j]
        ax.vlines(rug, 0, 0.03, transform=ax.get_xaxis_transform(), color="0.3", lw=0.4)
        ax.set_xlabel(short(name, 28 if columns < 3 else 22))
        ax.locator_params(axis="x", nbins=4)
    for unused in axes[len(inputs) :]:
        unused.remove()
    figure.supylabel(f"effect on {short(response, 22)}", fontsize="medium")
    return figure, axes


def legend_above(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
