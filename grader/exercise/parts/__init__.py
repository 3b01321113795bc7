"""The types of part: how each is read, compiled, and made into one student's key."""
