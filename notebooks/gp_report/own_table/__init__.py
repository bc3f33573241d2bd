"""What the `your_data` notebook shows: `pictures`, `tables` and `sentences` of one comparison."""

from . import pictures, sentences, tables

__all__ = ["pictures", "sentences", "tables"]
