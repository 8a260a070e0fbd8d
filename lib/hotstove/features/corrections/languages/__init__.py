"""One file for each language, named by its code. To add a language, add a file."""
