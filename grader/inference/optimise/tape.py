"""Moved."""

from grader.inference.tape import Numeric as Numeric
