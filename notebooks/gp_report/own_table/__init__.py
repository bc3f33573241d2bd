"""The assignment's question, asked of any table. These names are what `your_data` calls."""

lazy from .page import pictures, sentences, tables

__all__ = ["pictures", "sentences", "tables"]
