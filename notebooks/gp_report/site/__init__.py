"""Executed notebooks to one offline page."""
