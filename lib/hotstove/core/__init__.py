"""Lessons: what one is, where it is stored, what its status is, and when it is shown.

Nothing here imports the miner or a feature. Start with lesson.py, repository.py and recall/.
"""
