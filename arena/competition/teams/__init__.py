"""Who takes part: the roster, the enrolment of its teams, and their grades."""
