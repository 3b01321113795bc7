"""Exchanging sheets, answers and marks with git, Moodle, Canvas, Gradescope and the server."""
