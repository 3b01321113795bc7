"""Exercise specs, each student's variant of them, and its key."""
