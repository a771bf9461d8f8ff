"""The conformance check, which finds out whether a bot is fit to play."""
