"""The pictures, tables and sentences of the assignment's four notebooks."""
