"""Contour panels on one colour scale."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from gp_helpers import Array

from .plane import Plane
from .style import HEIGHTS, SIGNED, levels_for, panel, wrapped


def label_plane(axes: Axes, plane: Plane, title: str, colour: str = "black") -> None:
    axes.set_title(title, color=colour, fontweight="bold")
    axes.set_xlabel(wrapped(plane.inputs[plane.pair[0]], 24))
    axes.set_ylabel(wrapped(plane.inputs[plane.pair[1]], 24))
    axes.set(xlim=plane.across[[0, -1]], ylim=plane.up[[0, -1]])
    axes.locator_params(nbins=4, steps=[1, 2, 5, 10], min_n_ticks=3)
    axes.spines[:].set_visible(True)


def contours(
    plane: Plane,
    surfaces: dict[str, Array],
    scale: str,
    cases: Array | None = None,
    colours: str = HEIGHTS,
    fade: bool = False,
    height: float = 3.0,
    title_colours: dict[str, str] | None = None,
    panels: list[Axes] | None = None,
) -> list[Axes]:
    """A panel for each surface, with the cases on top; if `fade`, paler far from them."""
    remoteness = plane.image(np.zeros(len(plane.points)))
    if fade and cases is not None:
        remoteness = plane.remoteness(cases)
    near = remoteness.ravel() == 0  # wild guesses far from the data must not set the scale
    levels = levels_for(*(values[near] for values in surfaces.values()), signed=colours == SIGNED)
    panels = panels or [panel(height) for _ in surfaces]
    for ax, (name, values) in zip(panels, surfaces.items(), strict=True):
        grid = plane.across, plane.up, plane.image(values)
        filled = ax.contourf(*grid, levels=levels, cmap=colours, extend="both" if fade else None)
        ax.contour(*grid, levels=levels, colors="black", linewidths=0.3, alpha=0.4, linestyles="-")
        if fade:
            _veil(ax, plane, remoteness)
        if cases is not None:
            across, up = plane.dots(cases)
            ax.scatter(across, up, s=6, c="black", ec="white", lw=0.3, zorder=4)
        label_plane(ax, plane, name, (title_colours or {}).get(name, "black"))
        ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(levels[0], levels[-1])
        ticks = [tick for tick in ticks if levels[0] <= tick <= levels[-1]]
        ax.figure.colorbar(filled, ax=ax, label=wrapped(scale, 26), pad=0.03, ticks=ticks)
    return panels


def _veil(ax: Axes, plane: Plane, remoteness: Array) -> None:
    white = np.ones((*remoteness.shape, 4))
    white[..., 3] = 0.9 * remoteness
    extent = plane.across[0], plane.across[-1], plane.up[0], plane.up[-1]
    ax.imshow(
        white, extent=extent, origin="lower", aspect="auto", interpolation="bilinear", zorder=2.2
    )
