"""Findings from a project's review reports and workflow checkpoints."""
