"""From transcripts to findings, and from findings to lessons. Stop, `learn` and `replay` share this path."""
