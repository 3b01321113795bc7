"""Moved."""

from grader.inference.estimation.em import em_steps as em_steps
