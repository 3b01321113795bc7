"""One language of maths: text to tree, and tree to text, LaTeX or a value."""
