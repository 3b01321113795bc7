"""Auto-graded exercises in probability and estimation."""
