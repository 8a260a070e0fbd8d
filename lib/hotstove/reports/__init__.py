"""What the store holds, put together for a person or a program to read."""
