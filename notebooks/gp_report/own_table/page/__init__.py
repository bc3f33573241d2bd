"""The pictures, tables and sentences of the `your_data` notebook."""
