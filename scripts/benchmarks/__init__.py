"""The measurements behind `scripts/bench`. Each module is one section of its table."""
