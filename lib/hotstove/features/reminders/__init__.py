"""Telling the user now and then that findings wait in `review`."""
