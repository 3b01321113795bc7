"""The commands that collect, mark and return work."""
