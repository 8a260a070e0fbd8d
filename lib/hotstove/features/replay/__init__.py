"""What hotstove would have shown over past sessions."""
