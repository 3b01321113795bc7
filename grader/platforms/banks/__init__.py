"""Question banks, as far as they are the same on every platform."""
