"""Checks on an exercise, and on edits to one that is issued."""
