"""`compare`: which of a table's inputs interact, and how sure that is."""
