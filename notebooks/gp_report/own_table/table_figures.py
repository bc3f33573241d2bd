"""Pictures of a comparison on anyone's table, labelled with its own column names."""

import numpy as np

from ..analysis.comparison import Comparison
from ..display.drawing import components, contours, legend_above
from ..display.outputs import Picture, Text
from ..display.plane import Plane
from ..display.style import COLOURS, SIGNED, SPREADS, panels, short, styled
from ..explorer.sliders import Explorer
from ..fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE
from ..fitting.search import sample_rows

FADED = "Colours fade far from the cases (the dots), where the data say little."


def _plane(result: Comparison) -> Plane:
    assert result.joint
    return Plane.through(result.cases.x, result.cases.inputs, result.joint.pair)


@styled
def predictions(result: Comparison) -> Picture:
    if not result.joint:
        return _curve(result)
    cases, plane = result.cases, _plane(result)
    surfaces = {name: fit.predict(plane.points) for name, fit in result.fits.items()}
    surfaces[SPLINE] = result.spline.predict(plane.points)
    pair = " and ".join(cases.inputs[j] for j in plane.pair)
    which = ", the pair with the largest fitted interaction" if plane.held else ""
    return Picture(
        contours(plane, surfaces, cases.response, cases.x, fade=True),
        f"Predicted {cases.response} over {pair}{which}, on one colour scale. {FADED}{plane.held}",
        f"Four models' contour plots of {cases.response} over {pair}.",
    )


def _curve(result: Comparison) -> Picture:
    cases, fit = result.cases, result.chosen
    x, rows = np.linspace(cases.x.min(0), cases.x.max(0), 300), sample_rows(len(cases.y), 2000)
    mean, sd, colour = fit.predict(x), fit.sd(x), COLOURS[fit.name]
    figure, (ax,) = panels(1, 1, 3.8)
    ax.fill_between(x[:, 0], mean - 2 * sd, mean + 2 * sd, color=colour, alpha=0.2, lw=0)
    ax.scatter(cases.x[rows], cases.y[rows], s=7, c="0.3")
    ax.plot(x, mean, color=colour, label=fit.name)
    ax.plot(x, result.spline.predict(x), "--", color=COLOURS[SPLINE], label=SPLINE)
    ax.set(xlabel=short(cases.inputs[0]), ylabel=short(cases.response))
    legend_above(figure, ax)
    return Picture(
        figure,
        "The fitted curves. The band is ±2 predictive standard deviations, noise included.",
        f"{cases.response} against {cases.inputs[0]}, with two fitted curves.",
    )


@styled
def uncertainty(result: Comparison) -> Picture | Text:
    if not result.joint:
        return Text("With one input, the band in the figure above shows the uncertainty.")
    cases, plane, fit = result.cases, _plane(result), result.chosen
    label = f"sd of {short(cases.response)}"
    return Picture(
        contours(plane, {fit.name: fit.sd(plane.points)}, label, cases.x, SPREADS),
        f"The predictive standard deviation of a new {cases.response}, noise included. It takes "
        f"the fitted hyperparameters as given, so it is somewhat too small.{plane.held}",
        f"A map of the {fit.name}'s predictive standard deviation.",
    )


@styled
def additive_components(result: Comparison) -> Picture:
    cases = result.cases
    figure, axes = components(result.fits[ADDITIVE], result.spline, cases.inputs, cases.response)
    legend_above(figure, axes[0])
    caution = " Since the inputs interact, each curve is only an average." * result.interaction
    return Picture(
        figure,
        "Each input's effect, centred over the cases (the ticks). Bands are ±2 posterior standard "
        f"deviations, and take additivity and the hyperparameters as given.{caution}",
        f"A curve for each input's additive effect on {cases.response}.",
    )


@styled
def interaction(result: Comparison) -> Picture | Text:
    if not result.joint:
        return Text(result.verdict)
    cases, plane = result.cases, _plane(result)
    surface, label = {"interaction": result.joint(plane.points)}, short(cases.response, 22)
    caution = "" if result.interaction else " The test cannot tell this pattern from noise."
    return Picture(
        contours(plane, surface, f"effect on {label}", cases.x, SIGNED, fade=True),
        "The combined GP less its closest additive function. Red is where the inputs together give "
        f"more than their separate effects would.{caution} {FADED}{plane.held}",
        f"A map of the fitted interaction's effect on {cases.response}.",
    )


@styled
def residuals(result: Comparison) -> Picture:
    fit, response = result.chosen, short(result.cases.response, 22)
    rows, colour = sample_rows(len(fit.y), 3000), COLOURS[fit.name]
    figure, (left, right) = panels(1, 2, 3.3, sharey=True, width_ratios=[3, 1])
    left.scatter((fit.y - fit.loo_residuals)[rows], fit.loo_residuals[rows], s=9, c=colour)
    left.axhline(0, color="0.4", lw=0.8)
    left.set(xlabel=f"{response} predicted from the other cases", ylabel="observed − predicted")
    right.hist(fit.loo_residuals, "sturges", orientation="horizontal", color=colour, ec="white")
    right.set_xlabel("cases")
    return Picture(
        figure,
        f"The {fit.name}'s leave-one-out residuals, with the hyperparameters as given. A funnel or "
        "a curve suggests transforming the response; a lone point is a row to check.",
        "Leave-one-out residuals against predictions, and their histogram.",
    )


def explorer(result: Comparison) -> Explorer | Text:
    if not result.joint:
        return Text("The sliders draw contours, which need two inputs.")
    fits = [result.fits[ADDITIVE], result.fits[NON_ADDITIVE]]
    return Explorer(result.cases.x, result.cases.y, fits, _plane(result), result.cases.response)
