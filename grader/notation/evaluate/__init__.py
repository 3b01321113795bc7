"""Tree to value: in balls, in exact numbers or in SymPy."""
