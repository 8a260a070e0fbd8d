"""Sharing lessons through a file in the repository: `export` and `import`."""
