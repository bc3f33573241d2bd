"""Quicker algebra for the assignment's covariances. NumPy and SciPy only."""
