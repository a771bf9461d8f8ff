"""`arena tune`: a search for the best values of a bot's parameters, and an honest test of what it finds."""
