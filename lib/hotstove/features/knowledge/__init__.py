"""Research notes, with their sources and an expiry date."""
