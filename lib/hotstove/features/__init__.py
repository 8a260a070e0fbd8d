"""One folder for each feature. core/extensions.py lists the files that a feature may have."""
