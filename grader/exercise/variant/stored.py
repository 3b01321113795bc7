"""Moved; goes once nobody imports it."""

from grader.exercise.variant.variant import values_from_json, values_to_json

__all__ = ["values_from_json", "values_to_json"]
