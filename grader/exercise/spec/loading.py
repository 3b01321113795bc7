"""Moved; goes once nobody imports it."""

from grader.exercise.loading import load_exercise, parse_exercise

__all__ = ["load_exercise", "parse_exercise"]
