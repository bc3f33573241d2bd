"""Simulated tables with an interaction of known strength, and who notices it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gp_helpers import Array

CASES, NOISE_SD = 250, 0.3
# Each ranges over ±1 on the unit square.
SHAPES: dict[str, Callable[[Array, Array], Array]] = {
    "twist": lambda a, b: (2 * a - 1) * (2 * b - 1),
    "saddle": lambda a, b: np.cos(np.pi * a) * np.cos(np.pi * b),
    "checks": lambda a, b: np.sin(2 * np.pi * a) * np.sin(2 * np.pi * b),
    "ridge": lambda a, b: np.cos(5 * (a - b)),
}


@dataclass(frozen=True)
class Surface:
    """A wave of amplitude 1 in each input, plus an interaction between the first two."""

    cycles: Array
    phases: Array
    shape: str
    amplitude: float

    @classmethod
    def draw(cls, rng: np.random.Generator, seed: int, amplitude: float, p: int = 2) -> Surface:
        shape = list(SHAPES)[seed % len(SHAPES)]
        return cls(rng.uniform(0.5, 1.5, p), rng.uniform(0, 2 * np.pi, p), shape, amplitude)

    def waves(self, x: Array) -> Array:
        return np.sin(2 * np.pi * self.cycles * x + self.phases)

    def __call__(self, x: Array) -> Array:
        return self.waves(x).sum(1) + self.amplitude * SHAPES[self.shape](x[:, 0], x[:, 1])


def simulate(seed: int, amplitude: float) -> tuple[Array, Array, Surface]:
    """Training cases and their true function. A seed fixes all but the interaction's amplitude."""
    rng = np.random.default_rng([2104, seed])
    truth, x = Surface.draw(rng, seed, amplitude), rng.random((CASES, 2))
    return x, truth(x) + rng.normal(0, NOISE_SD, CASES), truth
