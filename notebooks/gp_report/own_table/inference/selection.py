"""Which interactions a model gets: those that pass the test, then those that help to predict."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ..model.axes import Axis
from ..model.model import Model
from ..model.terms import Probe, Product, Term, interaction
from .trials import Trial, try_terms

LEVEL = 0.05
THREE_WAY = 0.06  # the share of the level that goes to triples
MAX_TERMS = 24


def candidates(axes: list[Axis], triples: bool = True) -> list[Product]:
    """Patterns to test for. The more inputs there are, the fewer each pair and triple can have."""
    varying = [j for j, axis in enumerate(axes) if len(axis.orders)]
    p = len(varying)
    order, most = (8, 64) if p <= 3 else (5, 40) if p <= 12 else (4, 16) if p <= 20 else (3, 9)
    terms: list[Product] = [Probe(pair, axes, order, most) for pair in combinations(varying, 2)]
    if triples and p <= 20:
        order, most = (3, 27) if p <= 4 else (2, 8) if p <= 7 else (1, 4)
        terms += [Probe(triple, axes, order, most) for triple in combinations(varying, 3)]
    return terms


@dataclass
class Findings:
    """`first` tries each term against the additive model; `trials`, against the rest of `model`."""

    model: Model
    first: list[Trial]
    trials: list[Trial]

    @cached_property
    def _tests(self) -> list[int]:
        return np.bincount(
            [len(t.term.inputs) for t in self.first if t.p_value >= 0], minlength=4
        ).tolist()

    def adjusted(self, trial: Trial) -> float:
        """Bonferroni's adjustment, for the number of pairs or of triples."""
        inputs = set(trial.term.inputs)
        count = self._tests[2] if len(inputs) == 2 else self._tests[3] / THREE_WAY
        if any(inputs < set(term.inputs) for term in self.model.interactions):
            count *= 5  # inside a triple, a pair's effect is only an average: ask more of it
        return float(np.minimum(trial.p_value * max(count, 1), 1))

    @property
    def pairs(self) -> list[Trial]:
        return [trial for trial in self.trials if len(trial.term.inputs) == 2]

    def passes(self, trial: Trial) -> bool:
        return self.adjusted(trial) < LEVEL

    @property
    def p_value(self) -> float:
        """The chance, if the response were additive, of residuals that look this interactive."""
        shares = {2: 1.0, 3: THREE_WAY}
        tested = ((t.p_value, len(t.term.inputs)) for t in self.first if t.p_value >= 0)
        return float(min([1.0, *(p * self._tests[k] / shares[k] for p, k in tested)]))


def screen(additive: Model) -> Findings:
    first = try_terms(additive, candidates(additive.design.axes))
    return Findings(additive, first, first)


def find_interactions(start: Findings) -> Findings:
    """Add the strongest term that passes until none does, then drop any that others explain."""
    if start.p_value >= LEVEL:
        return start
    model, trials, complete = start.model, start.first, True

    def others() -> list[Trial]:
        inside = {term.inputs for term in model.interactions}
        return try_terms(model, [t.term for t in start.first if t.term.inputs not in inside])

    while True:
        passing = sorted(filter(start.passes, trials), key=_merit, reverse=True)
        if passing and len(model.interactions) < MAX_TERMS:
            model = model.plus([interaction(passing[0].term.inputs, model.design.axes)])
            trials, complete = try_terms(model, [trial.term for trial in passing[1:]]), False
        elif complete:
            break
        else:
            trials, complete = others(), True

    count, suspects = len(model.interactions), model.interactions
    while True:
        own = {term: _retried(model, term, start) for term in suspects}
        if failing := [term for term, trial in own.items() if not start.passes(trial)]:
            failing.sort(key=lambda term: _merit(own[term]))
            model = model.less(failing[0])
            suspects = failing[1:] or model.interactions
        elif len(own) < len(model.interactions):
            suspects = model.interactions
        else:
            return Findings(
                model, start.first, [*own.values(), *(trials if len(own) == count else others())]
            )


def _retried(model: Model, term: Term, start: Findings) -> Trial:
    """The test of one of the model's own terms. With no other beside it, its first test stands."""
    (first,) = (trial for trial in start.first if trial.term.inputs == term.inputs)
    alone = len(model.interactions) == 1 and start.passes(first)
    return first if alone else try_terms(model, [first.term])[0]


def _merit(trial: Trial) -> float:
    """A triple must do clearly better than a pair, which is the simpler account."""
    return trial.gain if len(trial.term.inputs) == 2 else 0.8 * trial.gain - 3


def grow(model: Model, trials: list[Trial]) -> Model:
    """Add pairs while they make the data more probable, a few at a time."""
    p = len(model.design.axes)
    bar = np.log(max(p * (p - 1) / 2, 1)) / 2  # the best of many gains that much by luck
    for _ in range(5):
        inside = {term.inputs for term in model.interactions}
        trials = [t for t in trials if len(t.term.inputs) == 2 and t.term.inputs not in inside]
        trials.sort(key=lambda trial: -trial.gain)
        best = [t for t in trials[:3] if t.gain > max(bar, trials[0].gain / 4)]
        if not best or len(inside) >= MAX_TERMS:
            break
        model = model.plus([interaction(trial.term.inputs, model.design.axes) for trial in best])
        trials = try_terms(model, [t.term for t in trials[len(best) :] if t.gain > 0.3])
    return model
