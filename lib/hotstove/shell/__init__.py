"""Reading shell commands and their output. Standard library only: the tool hooks import it."""
