"""Files to tables, and tables to cases."""
