"""One file per command, named after it. Each defines `command`."""
