"""Reading the files that people write, however their editors saved them."""
