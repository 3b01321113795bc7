"""Moved."""

from grader.inference.estimation.solution import substituted as substituted
