"""LTI 1.3: a platform such as Moodle or Canvas signs students in, and receives their marks."""
