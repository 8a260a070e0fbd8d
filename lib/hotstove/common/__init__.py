"""Code that several features use. It has no commands, tables or callbacks."""
