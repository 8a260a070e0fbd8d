"""What is kept on disk for a project."""
