"""Where jobs are done: worker processes on this machine, or on a cluster."""
