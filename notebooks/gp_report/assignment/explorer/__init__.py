"""Sliders, in Jupyter and on an offline page."""
