"""The commands that start a course and hand out its sets."""
