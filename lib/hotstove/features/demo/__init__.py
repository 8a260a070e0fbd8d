"""A scripted demonstration through the real hooks."""
