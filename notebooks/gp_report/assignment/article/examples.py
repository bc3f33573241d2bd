"""Pictures that explain the models, on small seeded examples."""

import numpy as np

from gp_helpers import INTERCEPT_SD, Array, additive_cov

from ...display.contours import label_plane
from ...display.numerals import number
from ...display.pictures import Picture
from ...display.plane import Plane
from ...display.style import HEIGHTS, levels_for, panel, styled
from ..colours import COLOURS, OTHER
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, Fit


def ripples() -> tuple[Array, Array]:
    """A slope with a ripple on it, which a fit can take for signal or for noise."""
    rng = np.random.default_rng(0)
    x = np.sort(rng.random(40))
    return x[:, None], 2 * x + 0.4 * np.sin(25 * x) + rng.normal(0, 0.12, len(x))


def ripples_with_a_gap() -> tuple[Array, Array]:
    x, y = ripples()
    kept = np.abs(x[:, 0] - 0.5) > 0.15
    return x[kept], y[kept]


def seasons(period: float = 7) -> tuple[Array, Array]:
    """A cycle in the first input, seen for under three turns, plus a slope in the second."""
    rng = np.random.default_rng(3)
    x = rng.random((30, 2)) * [3 * period, 1]
    return x, np.sin(2 * np.pi * x[:, 0] / period) + 2 * x[:, 1] + rng.normal(0, 0.2, len(x))


@styled
def prior_draws(rho: float = 0.3) -> Picture:
    plane, rng = Plane.through(np.eye(2), ["x1", "x2"]), np.random.default_rng(2)
    # On a grid, both covariances are built from that of one input, and so are their draws.
    ticks = plane.across[:, None]
    K = additive_cov(ticks, ticks, np.array([0, 1, rho])) - INTERCEPT_SD**2
    L = np.linalg.cholesky(K + 1e-6 * np.eye(len(K)))
    draws = [np.add.outer(*(L @ rng.normal(size=(len(L), 2))).T) / np.sqrt(2) for _ in range(3)]
    draws += [L @ rng.normal(size=K.shape) @ L.T for _ in range(3)]
    draws = [draw - draw.mean() for draw in draws]
    panels = [panel(2.4, 2.4) for _ in draws]
    for i, (ax, draw) in enumerate(zip(panels, draws, strict=True)):
        ax.contourf(plane.across, plane.up, draw, levels_for(*draws), cmap=HEIGHTS)
        name = ADDITIVE if i < 3 else NON_ADDITIVE
        label_plane(ax, plane, name, COLOURS[name])
    return Picture(
        panels,
        "Three functions drawn from each prior; brighter is higher. Additive hills and hollows "
        "line up in rows and columns. Non-additive ones lie anywhere.",
        "Six contour plots: three plaid additive surfaces, and three irregular ones.",
    )


@styled
def hyperparameters(x: Array, y: Array, hypers: Array) -> Picture:
    panels, line = [], np.linspace(0, 1, 200)[:, None]
    for j, (name, factor) in enumerate({"σ": 12, "η": 25, "ρ": 6}.items()):
        ax = panel(2.5, 2.4)
        ax.scatter(x, y, s=6, c="0.5")
        for change, colour in (1 / factor, OTHER), (factor, COLOURS[ADDITIVE]):
            moved = hypers * np.where(np.arange(3) == j, change, 1)
            label = f"{name} = {number(moved[j], 2)}"
            ax.plot(line, Fit(ADDITIVE, x, y, moved).predict(line), color=colour, label=label)
        ax.set(xlabel="x", ylabel="y", ylim=(y.min() - 0.5, y.max() + 0.5))
        ax.figure.legend(
            loc="outside upper center",
            ncols=2,
            handlelength=0.8,
            handletextpad=0.4,
            columnspacing=0.8,
        )
        panels.append(ax)
    return Picture(
        panels,
        "Each hyperparameter well below its fitted value (purple) and well above it (blue). A "
        "large σ acts like a small η, because the curve depends almost wholly on their ratio.",
        "Three plots of fitted curves through the same points, from jagged to nearly flat.",
    )


@styled
def uncertainty(x: Array, y: Array, line: Array, mean: Array, sd: Array, draws: Array) -> Picture:
    band, curves = panels = panel(2.8), panel(2.8)
    colour, (low, high) = COLOURS[ADDITIVE], (mean - 2 * sd, mean + 2 * sd)
    band.fill_between(line, low, high, color=colour, alpha=0.2, lw=0)
    band.plot(line, mean, color=colour)
    curves.plot(line, draws.T, color=colour, lw=1, alpha=0.7)
    limits = levels_for(low, high, draws)[[0, -1]]
    for ax, title in zip(panels, ["mean ± 2 standard deviations", "draws"], strict=True):
        ax.scatter(x, y, s=8, c="black", zorder=3)
        ax.set(xlabel="x", ylabel="y", title=title, ylim=limits)
    return Picture(
        panels,
        "What the GP knows about the function. Near the cases the band is narrow and the draws "
        "agree. In the gap, and past the last case, they spread out.",
        "A fitted curve with a band that widens away from the cases, and curves drawn from it.",
    )
