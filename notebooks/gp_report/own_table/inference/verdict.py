"""The answer in words."""

from collections.abc import Callable, Iterator

import pandas as pd

from ...display.numerals import counted, exact, listed, number, p_value
from ...reading.cases import Cases
from ..model.likelihoods import LOG, RECORDED, Bernoulli
from ..model.model import LINK_SD, Model
from .curvature import product_or_curves
from .sizes import size_of
from .study import Study

LARGE = 0.4  # an effect's root mean square over the noise's: Cohen's (1988) mark for a large one


def verdict(
    study: Study, pairs: pd.DataFrame, triples: pd.DataFrame, in_words: Callable[[str, str], str]
) -> str:
    if len(study.cases.inputs) == 1:
        return f"With {study.cases.inputs[0]} as the only input, there is nothing to interact."
    untested = int(pairs.p_value.isna().sum())
    if untested == len(pairs) and triples.empty:
        return (
            "This design cannot separate an interaction from the inputs' own effects and the "
            "noise. That needs more combinations of the inputs, or repeats of them."
        )
    if pairs.interacts.any() or len(triples):
        passing = pairs[pairs.interacts]
        sentences = [*_interacting(study, passing, triples, in_words), *_causes(study)]
    else:
        sentences = list(_no_evidence(study, pairs.size_high.max()))
    if study.adds_up_on:
        sentences[0] = f"{_on_the_link(study)} As recorded, {sentences[0]}"
    elif sentences[0].startswith("the interaction"):
        sentences[0] = f"T{sentences[0][1:]}"
    if untested:
        sentences.append(f"The design cannot separate {counted(untested, 'pair')}: see the notes.")
    return " ".join(sentences)


def _interacting(
    study: Study, pairs: pd.DataFrame, triples: pd.DataFrame, in_words: Callable[[str, str], str]
) -> Iterator[str]:
    p, names = p_value(study.findings.p_value), list(pairs["first"] + " and " + pairs.second)
    threes = [" × ".join(row[:3]) for row in triples.to_numpy()]
    moves = _moves(study.cases, study.findings.model, (pairs if names else triples)["size"].iloc[0])
    if len(names) == 1:
        yield f"{names[0]} interact ({p}): beyond their separate effects they move {moves}."
    elif names:
        yield f"{len(names)} pairs of inputs interact ({p}): {'; '.join(names)}."
        yield f"Beyond its inputs' separate effects, the first pair moves {moves}."
    else:
        yield f"the interaction is three-way, in {listed(threes)} ({p}), and moves {moves}."
        yield "No pair is seen to interact by itself."
    if names:
        yield in_words(pairs["first"].iloc[0], pairs.second.iloc[0])
    if names and threes:
        yield f"There is also three-way interaction in {listed(threes)}."
    for alike in study.findings.alike:
        terms = listed(" × ".join(study.cases.inputs[j] for j in inputs) for inputs in alike)
        yield f"{terms} fit about equally well, so the data cannot say which is at work."


def _causes(study: Study) -> Iterator[str]:
    """Effects that add up cannot go on doing so against a limit."""
    response = study.response
    if study.findings.model.likelihood.scale == RECORDED:
        for name, value in ("floor", response.floor), ("ceiling", response.ceiling):
            if value is not None:
                yield (
                    f"Many cases of {study.cases.response} lie on a {name} at {exact(value)}, "
                    "and that alone can make inputs interact."
                )


def _on_the_link(study: Study) -> str:
    findings = study.on_link
    assert findings is not None
    model, tested = findings.model, [test for test in findings.pairs if test.p_value >= 0]
    largest = max((size_of(test, model).high for test in tested), default=0.0)
    why = ", as effects that multiply do" * (model.likelihood.scale == LOG)
    return (
        f"The inputs appear to add up in {scale_name(study.cases, model)}{why} "
        f"({p_value(findings.p_value)}), though an interaction of up to {number(largest, 2)} on "
        "that scale could go unseen."
    )


def _no_evidence(study: Study, largest: float) -> Iterator[str]:
    findings, cases = study.findings, study.cases
    model, which = findings.model, "the inputs" if study.wanted is None else "the chosen inputs"
    doubt = "though a weak interaction could go unseen: one"
    if largest > LARGE * (LINK_SD if model.likelihood.iterates else model.noise_sd):
        doubt = "but the data are too few to say: an interaction"
    yield (
        f"There is no clear evidence that {which} interact ({p_value(findings.p_value)}), {doubt} "
        f"could move {_moves(cases, model, largest, 'up to')}."
    )
    if test := product_or_curves(findings):
        yield (
            "The data cannot tell an interaction from curvature: a product of "
            f"{listed(cases.inputs[j] for j in test.inputs)} fits about as well as their separate "
            f"curves, and would pass beside straight lines ({p_value(findings.adjusted(test))})."
        )


def scale_name(cases: Cases, model: Model) -> str:
    """What the model's terms add up to."""
    name, scale = cases.response, model.likelihood.scale
    if isinstance(model.likelihood, Bernoulli):
        return f"the log odds of {cases.outcome}"
    if "exposure" in cases.roles:
        return f"the {'log ' * (scale == LOG)}rate of {name}"
    return name if scale == RECORDED else f"the {'logarithm' if scale == LOG else scale} of {name}"


def _moves(cases: Cases, model: Model, size: float, about: str = "about") -> str:
    amount = f"{scale_name(cases, model)} by {about} {number(size, 2)} (root mean square"
    if model.likelihood.scale != RECORDED:
        return f"{amount})"
    return f"{amount}, in its own units; the noise is {number(model.noise_sd, 2)})"
