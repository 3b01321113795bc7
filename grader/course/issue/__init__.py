"""Each student's data: drawn once, stored, and written out as handouts and keys."""
