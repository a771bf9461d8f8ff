"""Tables at which a person plays against bots in a browser."""
