"""Each model keeps its colour, in every figure and slider."""

from ..display.style import LEVELS
from .fitting.fits import ADDITIVE, NON_ADDITIVE, SPLINE, TRUTH

COLOURS = {ADDITIVE: LEVELS[0], NON_ADDITIVE: LEVELS[1], SPLINE: LEVELS[2], TRUTH: "#222222"}
OTHER = LEVELS[3]  # any other model
