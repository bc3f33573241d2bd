"""The course's question, in the course's terms. These names are what its notebooks call."""

lazy from .article import examples, pictures, sentences, tables
lazy from .article.datasets import ETHANOL, load_dataset
lazy from .article.experiment import Experiment
lazy from .article.landscape import Landscape

__all__ = [
    "ETHANOL",
    "Experiment",
    "Landscape",
    "examples",
    "load_dataset",
    "pictures",
    "sentences",
    "tables",
]
