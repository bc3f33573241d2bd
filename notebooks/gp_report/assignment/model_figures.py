"""Pictures that explain the models, on small seeded examples."""

import numpy as np
from matplotlib.axes import Axes

from gp_helpers import Array, additive_cov

from ..display.drawing import label_plane
from ..display.outputs import Picture
from ..display.plane import Plane
from ..display.style import COLOURS, HEIGHTS, levels_for, panels, styled
from ..engine.terms import INTERCEPT_SD
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, Fit
from ..numerals import decimals, number


def ripples() -> tuple[Array, Array]:
    """A slope with a ripple on it, which a fit can take for signal or for noise."""
    rng = np.random.default_rng(0)
    x = np.sort(rng.random(40))
    return x[:, None], 2 * x + 0.4 * np.sin(25 * x) + rng.normal(0, 0.12, len(x))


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
    figure, axes = panels(2, 3, 4.7, sharex=True, sharey=True)
    for i, (ax, draw) in enumerate(zip(axes, draws, strict=True)):
        filled = ax.contourf(plane.across, plane.up, draw, levels_for(*draws), cmap=HEIGHTS)
        label_plane(ax, plane, ADDITIVE if i < 3 else NON_ADDITIVE)
        ax.label_outer()
    figure.colorbar(filled, ax=axes, shrink=0.7)
    return Picture(
        figure,
        f"Functions drawn from each prior, centred, with equal variance and both ρ = {rho}. "
        "Additive hills and hollows line up in rows and columns; non-additive ones lie anywhere.",
        "Six contour plots: three plaid additive surfaces above three irregular ones.",
    )


def _draw_fit(ax: Axes, x: Array, y: Array, hypers: Array) -> Fit:
    fit, line = Fit(ADDITIVE, x, y, hypers), np.linspace(0, 1, 200)[:, None]
    ax.scatter(x, y, s=8, c="0.35")
    ax.plot(line, fit.predict(line), color=COLOURS[ADDITIVE])
    return fit


@styled
def hyperparameters(x: Array, y: Array, hypers: Array) -> Picture:
    figure, axes = panels(2, 3, 4.2, sharex=True, sharey=True)
    for j, (name, factor) in enumerate({"σ": 12, "η": 25, "ρ": 6}.items()):
        for ax, change in (axes[j], 1 / factor), (axes[3 + j], factor):
            moved = hypers.copy()
            moved[j] *= change
            _draw_fit(ax, x, y, moved)
            ax.set_title(f"{'small' if change < 1 else 'large'} {name} = {number(moved[j], 2)}")
            ax.set(xlabel="x", ylabel="y", ylim=(y.min() - 0.5, y.max() + 0.5))
            ax.label_outer()
    return Picture(
        figure,
        "Each hyperparameter moved well below and well above its fitted value. The mean depends on "
        "σ and η almost only through their ratio, so a large σ acts like a small η.",
        "Six fitted curves through the same points, from jagged to nearly flat.",
    )


@styled
def two_peaks(x: Array, y: Array, found: dict[str, Array]) -> Picture:
    figure, axes = panels(1, 2, 3.2, sharey=True)
    for ax, (start, hypers) in zip(axes, found.items(), strict=True):
        fit = _draw_fit(ax, x, y, hypers)
        values = f"σ = {number(hypers[0], 2)}, ρ = {number(hypers[2], 2)}"
        ax.set_title(f"{start}\n{values}, log p = {decimals(fit.log_prob)}")
        ax.set(xlabel="x", ylabel="y")
        ax.label_outer()
    return Picture(
        figure,
        "The same cases at a lower peak and at a higher one. No small step improves either fit.",
        "The same points with a smooth fit on the left and a rippled fit on the right.",
    )
