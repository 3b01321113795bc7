"""Algebra and calculus on trees, without SymPy."""
