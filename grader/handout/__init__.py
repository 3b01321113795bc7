"""What a student holds: the questions and their answer file, and never a key."""
