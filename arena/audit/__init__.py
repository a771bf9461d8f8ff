"""What `arena verify` checks: the games of a store or a log, and the standings that were published."""
