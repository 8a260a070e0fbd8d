"""Whether an answer cites files that the session really read."""
