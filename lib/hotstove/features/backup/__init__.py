"""`backup`: every store, the guards and the settings in one file, and merging that file back."""
