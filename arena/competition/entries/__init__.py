"""What teams send: uploads, their checks, and the choice of an entry."""
