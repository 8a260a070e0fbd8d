"""Its commands, one in each file."""
