"""What each hook does. The scripts in hooks/ at the top of the repository only call these."""
