"""How much more probable an interaction would make the data, at each size that it might have."""

from typing import NamedTuple

import numpy as np

from gp_helpers import Array

from .scores import Score

AMPLITUDES = np.geomspace(1e-7, 10, 41)  # prior variances to try, over the response's


class Evidence(NamedTuple):
    """The likelihood of a term's coefficients, along independent draws from its prior."""

    directions: Array  # (k, k): each column holds one draw's coefficients
    information: Array  # along each
    scores: Array

    @classmethod
    def of(cls, score: Score, places: list[int], shares: Array, noise: float) -> Evidence:
        roots = np.sqrt(shares)[:, None]
        strengths, vectors = np.linalg.eigh(roots * score.information[places][:, places] * roots.T)
        directions = roots * vectors
        return cls(directions, strengths.clip(0) / noise, score.score[places] @ directions / noise)

    @property
    def gains(self) -> Array:
        """In log probability, at each of AMPLITUDES."""
        spread = AMPLITUDES[:, None] * self.information
        return (AMPLITUDES[:, None] * self.scores**2 / (1 + spread) - np.log1p(spread)).sum(1) / 2
