"""What a team runs at home to talk to a competition's server."""
