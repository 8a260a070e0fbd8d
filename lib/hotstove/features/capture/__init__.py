"""Lessons from finished work: investigations, retrospectives and review debt."""
