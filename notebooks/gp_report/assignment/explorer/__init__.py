"""Sliders, live in Jupyter and as frames for an offline page."""
