"""All the fitting behind one answer: cases go in; findings and a model that predicts come out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...display.progress import progress
from ...reading.cases import Cases
from ...threads import one_blas_thread, side_by_side
from ..model.axes import Axis, Category, Codes, Number
from ..model.gaps import Gaps
from ..model.likelihoods import Likelihood
from ..model.model import Data, Model
from ..model.noise import Layout, Noise
from ..model.predictor import Predictor
from ..model.response import Response, are_whole
from .candidates import pairs_of, triples_of
from .noise_fitting import Outliers, with_outliers, with_spread, with_strongest_pairs, with_timeline
from .products import remembering
from .selection import LEVEL, Findings, find_interactions, grow, screen
from .timelines import Timeline, grouped, timelines

type Pairs = list[tuple[int, ...]]

LINK_GAIN = 0.005  # of the mean error: less, and a link is no different from the recorded scale


@dataclass(frozen=True, eq=False)
class Additive:
    """The additive model on one scale, and what its residuals show of the noise."""

    model: Model
    outliers: Outliers
    timeline: Timeline | None


class Study:
    """`wanted` are the only pairs to test, if they are given."""

    def __init__(self, cases: Cases, response: Response, wanted: Pairs | None = None) -> None:
        self.cases, self.response, self.wanted = cases, response, wanted
        self.rows: Codes = cases.shuffled(cases.count)
        self.used = used = cases.subset(self.rows)
        y, sizes, self.counts = response.modelled(used.y, used.roles)
        axes: list[Axis] = [
            (Category if column.levels else Number)(values, self.counts)
            for column, values in zip(cases.columns, used.x.T, strict=True)
        ]
        is_counted = response.has_sizes and are_whole(y * sizes)
        self.data = Data(Gaps(axes, used.x, self.counts), y, sizes, is_counted)
        self.pairs = pairs_of(axes)
        with one_blas_thread(), progress("Testing for interactions") as advance:
            self.additive = self._additive(response.likelihood)
            advance()
            with remembering():
                self.findings = self._findings(self.additive, advance)

    def _additive(self, likelihood: Likelihood) -> Additive:
        used, ones = self.used, np.ones(len(self.rows))
        model = Model.additive(self.data, likelihood, Noise(Layout(self.counts), ones))
        model, outliers = with_outliers(model, self.pairs)
        groups, time = used.roles.get("group"), used.roles.get("time")
        if groups is None:
            offered = list(timelines(self.data.axes, used.x, self.counts, time))
        else:
            offered = [Timeline(grouped(self.counts, groups, time), ())]
        is_given = groups is not None or time is not None
        fuller = with_strongest_pairs(model, self.pairs)
        model, timeline = with_timeline(model, offered, fuller, is_given)
        return Additive(with_spread(model, outliers, fuller), outliers, timeline)

    def _findings(self, additive: Additive, advance: Callable[[], object]) -> Findings:
        axes = self.data.axes
        candidates = (
            self.pairs + triples_of(axes) if self.wanted is None else pairs_of(axes, self.wanted)
        )
        start = screen(additive.model, candidates)
        advance()
        return find_interactions(start, partial(with_spread, outliers=additive.outliers), advance)

    @cached_property
    def linked(self) -> Additive | None:
        """The additive model on a link's scale, if that predicts better than as recorded."""
        rows = self.additive.model.some_cases(self.additive.outliers.rows)

        def error(additive: Additive) -> float:
            means = additive.model.likelihood.mean(additive.model.left_out(rows))
            return np.abs(self.data.y[rows] - means).mean()

        with one_blas_thread():
            best = min(map(self._additive, self.response.links), key=error, default=None)
            return best if best and error(best) < (1 - LINK_GAIN) * error(self.additive) else None

    @cached_property
    def on_link(self) -> Findings | None:
        """The tests on that scale, if the inputs interact as recorded."""
        if self.findings.p_value >= LEVEL or self.linked is None:
            return None
        with one_blas_thread():
            return screen(self.linked.model, [test.candidate for test in self.findings.first])

    @property
    def outliers(self) -> Codes:
        """The places, among all the cases, of the rows that have little pull."""
        return np.sort(self.rows[self.additive.outliers.rows])

    @property
    def far(self) -> Codes:
        """The same, with the rows at which an input is far from its other values."""
        in_inputs = [self.rows[axis.far] for axis in self.data.gaps.numbers.values()]
        return np.unique(np.concatenate([self.outliers, *in_inputs]))

    @property
    def adds_up_on(self) -> str | None:
        adds_up = self.on_link is not None and self.on_link.p_value >= LEVEL
        return self.linked.model.likelihood.scale if adds_up and self.linked else None

    @cached_property
    def predictor(self) -> Predictor:
        # With groups, a pair could be paid for fitting the groups' own quirks.
        pairs = [] if "group" in self.cases.roles else self.pairs
        with one_blas_thread(), progress("Fitting the blend", 3) as advance:
            starts = [self.linked.model] if self.linked else []
            advance()
            models = list(side_by_side(partial(grow, pairs=pairs), [*starts, self.findings.model]))
            advance()
            return Predictor(models, (self.linked or self.additive).outliers.rows, self.response)
