"""Tree to text or LaTeX."""
