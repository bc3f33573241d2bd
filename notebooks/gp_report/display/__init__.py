"""Style, outputs, progress, and numbers in words. It knows no model."""
