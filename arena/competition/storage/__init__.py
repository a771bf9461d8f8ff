"""What a competition keeps on the disk, and how that is kept within bounds."""
