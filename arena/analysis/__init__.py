"""What the stored games say: ratings and statistics."""
