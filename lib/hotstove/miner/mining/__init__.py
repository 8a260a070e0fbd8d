"""From findings to mined lessons, and what becomes of them."""
