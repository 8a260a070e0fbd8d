"""Following what happens to files, for the revert detector and the live watch."""
