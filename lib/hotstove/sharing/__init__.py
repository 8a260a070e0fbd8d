"""Lessons that leave this store: for a plugin, for its makers, for a team."""
