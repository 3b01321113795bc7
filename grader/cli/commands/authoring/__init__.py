"""The commands for writing exercises."""
