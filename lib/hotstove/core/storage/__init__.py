"""The files of a project's store."""
