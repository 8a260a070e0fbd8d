"""What earlier sessions did and found: observations, research notes, evidence verdicts and profiles."""
