"""What the `your_data` notebook shows."""
