"""What a competition plays: its regulations, its rounds and its final."""
