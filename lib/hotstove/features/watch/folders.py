"""Its folders in the store."""

MARKERS = "watch"
FLAT = (MARKERS,)
