"""Where a person decides what is worth keeping: the review queue, capture, probe and remembered facts."""
