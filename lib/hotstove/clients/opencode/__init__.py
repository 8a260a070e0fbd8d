"""OpenCode. It takes only the sandbox grant."""
