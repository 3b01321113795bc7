"""Compare a typed answer with a reference."""
