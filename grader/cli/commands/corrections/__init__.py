"""The commands for when something is amiss."""
