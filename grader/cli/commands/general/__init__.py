"""The commands for anyone, which need no course."""
