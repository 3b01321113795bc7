"""The Gradescope autograder, and the package that holds it."""
