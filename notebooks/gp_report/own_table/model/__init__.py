"""The model for real tables: a curve for each input, and a term for each interaction."""
