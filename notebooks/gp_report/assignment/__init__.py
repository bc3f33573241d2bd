"""What the assignment's notebooks show."""
