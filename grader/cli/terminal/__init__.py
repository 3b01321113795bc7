"""The student's terminal, for `answer` and `practice`."""
