"""The bots that come with the arena. Each is an ordinary process: `python -m sample_bots.steady`."""
