"""Where things are stored, and how they are published."""
