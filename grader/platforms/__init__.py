"""GitHub, Moodle, Canvas and Gradescope."""
