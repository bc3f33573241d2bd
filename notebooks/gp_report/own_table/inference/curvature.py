"""Pairs for which a product and two curves fit alike, so that the data cannot choose."""

import numpy as np

from ..model.model import Model
from ..model.terms import Curve
from .evidence import Evidence
from .scores import Null, Sample
from .selection import OCCAMS_WINDOW, Findings, Test
from .significance import clusters_for, f_test

TRIED = 6  # the pairs whose products the curves mimic most, since each takes a pass over the rows


def product_or_curves(findings: Findings) -> Test | None:
    """The test, beside straight lines alone, of a product that then passes and fits as well."""
    model, found, sample = findings.model, [], Sample(findings.model)
    curved = Null(sample).posterior.log_prob
    for test in sorted(findings.pairs, key=lambda test: -_correlation(model, test))[:TRIED]:
        curves = [term for term in model.terms_within(test.inputs) if isinstance(term, Curve)]
        null, product = Null(sample, straight=curves), list(test.candidate.product)
        (score,) = map(null.score, sample.products([test.candidate]))
        p_value, noise = f_test(score, product, clusters_for(null, test.inputs))
        evidence = Evidence.of(score, product, np.ones(len(product)), model.posterior.noise)
        beside_lines = Test(test.candidate, p_value, noise, evidence)
        shortfall = curved - null.posterior.log_prob - evidence.gains.max()
        is_alike = curved > null.posterior.log_prob and shortfall < np.log(OCCAMS_WINDOW)
        if curves and is_alike and findings.passes(beside_lines):
            found.append(beside_lines)
    return min(found, key=lambda test: test.p_value, default=None)


def _correlation(model: Model, test: Test) -> float:
    """Between the two inputs' ranks, which are standardised."""
    first, second = (model.data.axes[j] for j in test.inputs)
    ranks = [axis.table[axis.rank[0]][axis.codes] for axis in (first, second)]
    return abs(np.average(ranks[0] * ranks[1], weights=model.counts))
