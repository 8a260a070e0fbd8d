"""Named ways of working. What is recorded carries the active profile's name."""
