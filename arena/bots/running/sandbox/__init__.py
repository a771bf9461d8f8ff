"""The sandbox: what a bot may see, which system calls it may make, and how much it may use."""
