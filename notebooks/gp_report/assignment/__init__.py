"""What the assignment's notebooks show: `pictures`, `tables` and `sentences` of each experiment."""

from .datasets import ETHANOL, load_dataset
from .experiment import Experiment
from .landscape import Landscape

__all__ = ["ETHANOL", "Experiment", "Landscape", "load_dataset"]
