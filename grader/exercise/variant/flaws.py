"""Moved; goes once nobody imports it."""

from grader.exercise.variant.defects import Code

__all__ = ["Code"]
