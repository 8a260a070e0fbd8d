"""From transcripts to the store: the one path that Stop, `learn` and `replay` share."""
