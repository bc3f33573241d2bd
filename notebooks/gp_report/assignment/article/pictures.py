"""Pictures of the assignment's experiments. They fit nothing of their own."""

import numpy as np

from gp_helpers import Array
from gp_report_data.generate import seed_leads

from ...display.contours import contours, label_plane
from ...display.numerals import listed
from ...display.outputs import Several
from ...display.pictures import Picture
from ...display.style import HEIGHTS, SIGNED, panel, styled, wrapped
from ..colours import COLOURS
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH
from .datasets import Dataset
from .experiment import Experiment


def _surfaces(experiment: Experiment) -> dict[str, Array]:
    grid = experiment.data.plane.points
    return {name: fit.predict(grid) for name, fit in experiment.fits.items()} | {
        SPLINE: experiment.spline.predict(grid)
    }


@styled
def headline(experiments: list[Experiment]) -> Picture:
    """The two GPs on the dataset where the non-additive one gains most."""
    experiment = max(experiments, key=lambda e: e.scores.saving(NON_ADDITIVE, ADDITIVE))
    data, surfaces = experiment.data, _surfaces(experiment)
    del surfaces[SPLINE]
    return Picture(
        contours(
            data.plane, surfaces, data.response, data.x_train, height=2.6, title_colours=COLOURS
        ),
        f"The two fits to {data.name}. On the additive surface, every horizontal slice has the "
        "same shape. On the other, the shape is free to change.",
        f"Contours of the additive GP and the non-additive GP on {data.name}.",
    )


@styled
def training_cases(data: Dataset) -> Picture:
    panels = [panel(2.8), panel(2.8)]
    for j, ax in enumerate(panels):
        dots = ax.scatter(
            data.x_train[:, j], data.y_train, c=data.x_train[:, 1 - j], s=12, cmap=HEIGHTS
        )
        ax.set(xlabel=wrapped(data.inputs[j], 24), ylabel=wrapped(data.response, 24))
        ax.figure.colorbar(dots, ax=ax, pad=0.02, label=wrapped(data.inputs[1 - j], 24))
    return Picture(
        panels,
        "Follow one colour across a panel. If the inputs add up, every colour traces the same "
        "curve at a different height.",
        f"Scatter plots of {data.name}'s response against each input, coloured by the other.",
    )


@styled
def predictions(experiment: Experiment) -> Picture:
    data, surfaces = experiment.data, _surfaces(experiment)
    if data.truth:
        surfaces[TRUTH] = data.truth(data.plane.points)
    return Picture(
        contours(data.plane, surfaces, data.response, data.x_train, title_colours=COLOURS),
        f"Predictions on a {len(data.plane.across)} × {len(data.plane.up)} grid, with the "
        "training cases as dots. "
        "Compare two horizontal lines: on an additive surface, they rise and fall together.",
        f"Contour plots for {data.name}: {', '.join(surfaces)}.",
    )


@styled
def errors(experiment: Experiment) -> Picture:
    data, plane = experiment.data, experiment.data.plane
    if data.truth:
        gaps = {
            name: fit.predict(plane.points) - data.truth(plane.points)
            for name, fit in experiment.fits.items()
        }
        panels = contours(plane, gaps, "prediction − truth", colours=SIGNED, title_colours=COLOURS)
    else:
        residuals = {name: experiment.scores.residuals[name] for name in experiment.fits}
        panels, limit = [panel(), panel()], np.abs(list(residuals.values())).max()
        for ax, name in zip(panels, residuals, strict=True):
            dots = ax.scatter(
                data.x_test[:, 0],
                data.x_test[:, 1],
                s=9,
                c=-residuals[name],
                cmap=SIGNED,
                clim=(-limit, limit),
            )
            label_plane(ax, plane, name, COLOURS[name])
            ax.figure.colorbar(dots, ax=ax, label="prediction − response")
    return Picture(
        panels,
        "Where a prediction is too high (red) or too low (blue). The two maps share a scale, so "
        "the paler one has the smaller errors.",
        f"Maps of the two GPs' errors on {data.name}.",
    )


@styled
def additive_components(experiment: Experiment) -> Picture:
    data, panels, colour = experiment.data, [panel(2.9), panel(2.9)], COLOURS[ADDITIVE]
    for j, ax in enumerate(panels):
        values, mean, sd = experiment.fits[ADDITIVE].component(j)
        ax.fill_between(values, mean - 2 * sd, mean + 2 * sd, color=colour, alpha=0.2, lw=0)
        ax.plot(values, mean, color=colour, label=ADDITIVE)
        ax.plot(
            values,
            experiment.spline.component(j, values),
            "--",
            color=COLOURS[SPLINE],
            label=SPLINE,
        )
        if data.truth:
            ticks = (data.plane.across, data.plane.up)[j]
            curve = data.plane.image(data.truth(data.plane.points)).mean(axis=j)
            curve -= np.interp(data.x_train[:, j], ticks, curve).mean()
            ax.plot(ticks, curve, ":", color=COLOURS[TRUTH], label="truth")
        ax.set(xlabel=wrapped(data.inputs[j], 24), ylabel=wrapped(f"effect on {data.response}", 22))
        ax.figure.legend(loc="outside upper center", ncols=3, fontsize=9, columnspacing=1)
    limits = np.array([ax.get_ylim() for ax in panels])
    for ax in panels:
        ax.set_ylim(limits.min(), limits.max())
    return Picture(
        panels,
        "Each input's effect, shifted to average zero. The band is the GP's curve ± two standard "
        "deviations, and assumes that the inputs add up. See whether the spline stays inside it.",
        f"The effects of {listed(data.inputs)} in {data.name}, by the additive GP and the spline.",
    )


@styled
def other_draws(experiments: list[Experiment]) -> Picture | Several:
    """How the contest goes on the generator's other seeds."""
    panels, agreeing = [], []
    for experiment in (e for e in experiments if e.data.truth):
        leads, ax = np.sort(seed_leads(experiment.data.number)), panel(1.9)
        colours = [COLOURS[NON_ADDITIVE if lead > 0 else ADDITIVE] for lead in leads]
        ax.scatter(leads, np.arange(len(leads)) % 5, s=14, c=colours)
        ax.scatter(np.median(leads), len(leads) // 2 % 5, s=110, fc="none", ec="black")
        ax.axvline(0, color="0.4", lw=0.8)
        ax.set(
            title=experiment.data.name,
            xlabel="non-additive GP's lead (nats)",
            yticks=[],
            ylim=(-1, 5),
        )
        ax.spines["left"].set_visible(False)
        panels.append(ax)
        agreeing.append(
            f"{np.sum((leads > 0) == (experiment.lead > 0))} of {len(leads)} for "
            f"{experiment.data.name}"
        )
    if not panels:
        return Several()
    return Picture(
        panels,
        "Each dot is one training set, and ours (ringed) is the median. The number that favour "
        f"the same model as ours is {', and '.join(agreeing)}.",
        "The gap in log probability between the two covariances, over the generator's seeds.",
    )
