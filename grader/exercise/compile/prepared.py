"""Moved; goes once nobody imports it."""

from grader.exercise.prepared import Prepared, prepare

__all__ = ["Prepared", "prepare"]
