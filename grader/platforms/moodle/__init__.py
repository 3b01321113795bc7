"""Moodle's own file formats."""
