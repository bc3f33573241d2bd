"""What both sets of notebooks draw and print with."""
