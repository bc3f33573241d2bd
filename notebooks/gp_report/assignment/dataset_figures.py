"""Pictures of the assignment's experiments. They fit nothing of their own."""

import numpy as np
import pandas as pd

from gp_helpers import Array

from ..analysis.interaction import LEVEL
from ..display.drawing import components, contours, label_plane, legend_above
from ..display.outputs import Picture
from ..display.plane import Plane
from ..display.style import COLOURS, HEIGHTS, SIGNED, panels, styled
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH
from .datasets import Dataset
from .experiment import INPUTS, Experiment


def _plane(data: Dataset) -> Plane:
    return Plane(data.grid, (0, 1), INPUTS)


def _surfaces(experiment: Experiment) -> dict[str, Array]:
    grid = experiment.data.grid
    surfaces = {name: fit.predict(grid) for name, fit in experiment.fits.items()}
    return surfaces | {SPLINE: experiment.spline.predict(grid)}


@styled
def training_cases(data: Dataset) -> Picture:
    figure, axes = panels(1, 2, 3.2, sharey=True)
    for j, ax in enumerate(axes):
        x = data.x_train
        dots = ax.scatter(x[:, j], data.y_train, c=x[:, 1 - j], s=12, cmap=HEIGHTS)
        ax.set_xlabel(INPUTS[j])
        figure.colorbar(dots, ax=ax, pad=0.02).ax.set_title(INPUTS[1 - j])
    axes[0].set_ylabel("y")
    return Picture(
        figure,
        f"The {len(data.y_train):,} training cases. Follow one colour across a panel: if the "
        "inputs add up, every colour traces the same curve at a different height.",
        f"Scatter plots of {data.name}'s response against each input, coloured by the other.",
    )


@styled
def predictions(experiment: Experiment) -> Picture:
    data, surfaces = experiment.data, _surfaces(experiment)
    plane = _plane(data)
    if data.truth:
        surfaces[TRUTH] = data.truth(data.grid)
    return Picture(
        contours(plane, surfaces, "y", data.x_train),
        f"Predictions on the {len(plane.across)} × {len(plane.up)} grid, on one colour scale. "
        "Dots are training cases. An additive surface has the same profile along every "
        "horizontal line, only raised or lowered.",
        f"Contour plots for {data.name}: {', '.join(surfaces)}.",
    )


@styled
def cover(experiment: Experiment) -> Picture:
    """The README's picture."""
    data = experiment.data
    surfaces = {name: fit.predict(data.grid) for name, fit in experiment.fits.items()}
    return Picture(contours(_plane(data), surfaces, "y", data.x_train), "", "")


@styled
def errors(experiment: Experiment) -> Picture:
    data = experiment.data
    if data.truth:
        gaps = {name: z - data.truth(data.grid) for name, z in _surfaces(experiment).items()}
        figure = contours(_plane(data), gaps, "prediction − truth", colours=SIGNED)
        shown = "Each model's prediction less the true function"
    else:
        residuals = experiment.scores.residuals
        figure, axes = panels(1, 3, 2.5, sharey=True)
        limit = np.abs(list(residuals.values())).max()
        for ax, name in zip(axes, residuals, strict=True):
            dots = ax.scatter(
                *data.x_test.T, 9, -residuals[name], cmap=SIGNED, clim=(-limit, limit)
            )
            label_plane(ax, _plane(data), name)
            ax.label_outer()
        figure.colorbar(dots, ax=axes, label="prediction − y", shrink=0.85)
        shown = "Each model's prediction less the response, at the test cases"
    return Picture(
        figure,
        f"{shown}, on one scale. Red is too high and blue too low.",
        f"Maps of the three models' errors on {data.name}.",
    )


@styled
def additive_components(experiment: Experiment) -> Picture:
    data = experiment.data
    figure, axes = components(experiment.fits[ADDITIVE], experiment.spline, INPUTS, "y")
    dotted = ""
    if data.truth:
        plane = _plane(data)
        truth = plane.image(data.truth(data.grid))
        for j, values in enumerate([plane.across, plane.up]):
            curve = truth.mean(axis=j)
            curve -= np.interp(data.x_train[:, j], values, curve).mean()
            axes[j].plot(values, curve, ":", color=COLOURS[TRUTH], label=TRUTH)
        dotted = " The true function is averaged over the other input."
    legend_above(figure, axes[0])
    return Picture(
        figure,
        "Each input's effect, centred over the training cases (the ticks). Bands are ±2 posterior "
        f"standard deviations, and take additivity and the hyperparameters as given.{dotted}",
        f"Curves of the effects of x1 and x2 on {data.name}, from the additive GP and the spline.",
    )


@styled
def detection(study: pd.DataFrame) -> Picture:
    figure, (left, right) = panels(1, 2, 3.4, sharex=True)
    step = np.diff(np.unique(study.amplitude)).min()
    jitter = np.random.default_rng(0).uniform(-step / 6, step / 6, len(study))
    winners = [COLOURS[NON_ADDITIVE if lead > 0 else ADDITIVE] for lead in study.lead]
    left.scatter(study.amplitude + jitter, study.lead, s=10, c=winners)
    left.axhline(0, color="0.4", lw=0.8)
    left.set_ylabel("non-additive GP's lead (nats)")
    shares = 100 * study.assign(won=study.lead > 0).groupby("amplitude").mean()
    right.plot(shares.flagged, "s-", color="0.15", label=f"score test has p < {LEVEL}")
    right.plot(shares.won, "o-", color=COLOURS[NON_ADDITIVE], label="non-additive GP wins")
    right.set_ylabel("% of tables")
    figure.supxlabel("amplitude of the interaction", fontsize="medium")
    legend_above(figure, right)
    return Picture(
        figure,
        "The winner flips as an interaction grows. Left: the gap in log probability for each "
        "simulated table, in the winner's colour. Right: how often each rule reports one.",
        "Two plots of how often an interaction is detected as its amplitude grows.",
    )
