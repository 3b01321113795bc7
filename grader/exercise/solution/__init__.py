"""Worked solutions and hints."""
