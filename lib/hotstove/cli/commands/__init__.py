"""The commands of the core, one in each file. A feature keeps its own in the same way."""
