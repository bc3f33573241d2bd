"""Which interactions a model gets: those that pass the test, or those that help it to predict."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import batched

import numpy as np

from ...threads import side_by_side
from ..model.model import Model
from ..model.terms import interaction
from .candidates import Candidate
from .evidence import Evidence
from .products import remembering
from .scores import Score, scores_of
from .significance import combined_test

LEVEL = 0.05
TRIPLES_PENALTY = 20  # the triples together get a twentieth of the pairs' level
OCCAMS_WINDOW = 20  # accounts within this factor of the best are kept (Madigan and Raftery, 1994)
MOST_TERMS = 24  # a step costs the cube of the number of features
ROUNDS, AT_A_TIME = 5, 3  # of adding pairs to predict with
WORTH_THREADS = 1e6  # rows times features: with less, a test's time goes on Python
TESTS_AT_A_TIME = 16  # to bound the memory


@dataclass(frozen=True, eq=False)
class Test:
    candidate: Candidate
    p_value: float  # NaN where the rows cannot separate the term from the model or from noise
    noise: float  # its variance where the term lives
    evidence: Evidence

    @property
    def inputs(self) -> tuple[int, ...]:
        return self.candidate.inputs


def run_tests(model: Model, terms: Iterable[Candidate | Test]) -> list[Test]:
    def test(score: Score) -> Test:
        candidate = score.term
        assert isinstance(candidate, Candidate)
        p_value, noise = combined_test(score, candidate)
        noise = model.posterior.noise if np.isnan(noise) else noise
        evidence = Evidence.of(score, list(candidate.smooth), candidate.shares, noise)
        return Test(candidate, p_value, noise, evidence)

    scores = scores_of(model, [t.candidate if isinstance(t, Test) else t for t in terms])
    if len(model.counts) * len(model.gram) < WORTH_THREADS:
        return list(map(test, scores))
    return [
        one
        for some in batched(scores, TESTS_AT_A_TIME, strict=False)
        for one in side_by_side(test, some)
    ]


@dataclass(frozen=True, eq=False)
class Findings:
    """`first` tests each term against the additive model; `tests`, against the rest of `model`."""

    model: Model
    first: list[Test]
    tests: list[Test]
    alike: list[list[tuple[int, ...]]]  # sets of terms of which any could stand in for the others

    @cached_property
    def _counts(self) -> dict[int, int]:
        sizes = [len(test.inputs) for test in self.first if test.p_value >= 0]
        return {2: sizes.count(2), 3: sizes.count(3) * TRIPLES_PENALTY}

    def adjusted(self, test: Test) -> float:
        """Bonferroni's adjustment, for the number of pairs or of triples."""
        return float(np.minimum(test.p_value * max(self._counts[len(test.inputs)], 1), 1))

    def passes(self, test: Test) -> bool:
        return self.adjusted(test) < LEVEL

    @property
    def pairs(self) -> list[Test]:
        return [test for test in self.tests if len(test.inputs) == 2]

    @property
    def p_value(self) -> float:
        """The least adjusted one. Terms tested beside each other hide evidence that they share."""
        tests = self.tests + self.first * (len(self.model.interactions) > 1)
        return min((self.adjusted(test) for test in tests if test.p_value >= 0), default=1.0)


def screen(additive: Model, candidates: list[Candidate]) -> Findings:
    first = run_tests(additive, candidates)
    return Findings(additive, first, first, [])


def find_interactions(
    start: Findings, refit_noise: Callable[[Model], Model], advance: Callable[[], object]
) -> Findings:
    """Stepwise selection: add terms while any passes, and drop any that the others then explain."""
    model, outside, rivals = start.model, start.first, {}
    inside: list[Test] = []
    dropped: list[Test] = []
    while len(inside) < MOST_TERMS and (passing := list(filter(start.passes, outside))):
        while passing and len(inside) < MOST_TERMS:
            best, *others = sorted(passing, key=_merit)
            model, inside = model.plus([interaction(best.inputs, model.data.axes)]), [*inside, best]
            passing = list(filter(start.passes, run_tests(model, others)))
            rivals[best.inputs] = [t for t in _without(others, passing) if _is_as_good(t, best)]
            advance()
        model = refit_noise(model)
        inside = _beside_each_other(model, inside, start)
        while failing := [test for test in inside if not start.passes(test)]:
            worst = max(failing, key=lambda test: np.nan_to_num(test.p_value, nan=1))
            model = model.less(next(t for t in model.interactions if t.inputs == worst.inputs))
            inside = _beside_each_other(model, _without(inside, [worst]), start)
            dropped.append(worst)
            advance()
        outside = run_tests(model, _without(start.first, inside + dropped))

    alike = [
        [test, *others] for test in inside if (others := _without(rivals[test.inputs], inside))
    ]
    seconds = list({test.inputs: test for tests in alike for test in tests[1:]}.values())
    if seconds:
        model = model.plus([interaction(test.inputs, model.data.axes) for test in seconds])
    tests = inside + seconds + _without(dropped + outside, seconds)
    return Findings(model, start.first, tests, [[test.inputs for test in tests] for tests in alike])


def _merit(test: Test) -> tuple[int, float, float]:
    """Pairs come first, as the simpler account. The gain decides where p-values underflow."""
    return len(test.inputs), test.p_value, -test.evidence.gains.max()


def _is_as_good(test: Test, best: Test) -> bool:
    close = test.p_value < OCCAMS_WINDOW * best.p_value
    gap = best.evidence.gains.max() - test.evidence.gains.max()
    return len(test.inputs) == len(best.inputs) and close and bool(gap < np.log(OCCAMS_WINDOW))


def _without(tests: list[Test], others: list[Test]) -> list[Test]:
    taken = {test.inputs for test in others}
    return [test for test in tests if test.inputs not in taken]


def _beside_each_other(model: Model, inside: list[Test], start: Findings) -> list[Test]:
    """The tests of the model's own terms. With no other beside it, a term's first test stands."""
    first = [test for test in start.first if [test.inputs] == [t.inputs for t in inside]]
    return first if any(map(start.passes, first)) else run_tests(model, inside)


def gains(model: Model, candidates: Iterable[Candidate]) -> dict[Candidate, float]:
    """The log probability that each would add at its best amplitude, greatest first."""
    found = {}
    for score in scores_of(model, list(candidates)):
        candidate = score.term
        assert isinstance(candidate, Candidate)
        evidence = Evidence.of(
            score, list(candidate.smooth), candidate.shares, model.posterior.noise
        )
        found[candidate] = float(evidence.gains.max())
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def grow(model: Model, pairs: list[Candidate], rounds: int = ROUNDS) -> Model:
    """Add pairs while they make the data more probable, a few at a time."""
    luck = np.log(max(len(pairs), 1)) / 2  # about what the best of so many gains by chance
    with remembering():
        for _ in range(rounds):
            inside = {term.inputs for term in model.interactions}
            found = gains(model, (pair for pair in pairs if pair.inputs not in inside))
            pairs = [pair for pair, gain in found.items() if gain > 0]
            best = [pair for pair in pairs[:AT_A_TIME] if found[pair] > luck]
            if not best or len(inside) >= MOST_TERMS:
                break
            model = model.plus([interaction(pair.inputs, model.data.axes) for pair in best])
    return model
