"""Moved."""

from grader.inference.model.formulas import constraints as constraints
from grader.inference.model.formulas import derivative as derivative
from grader.inference.model.formulas import lagrangian as lagrangian
from grader.inference.model.formulas import likelihood as likelihood
from grader.inference.model.formulas import log_likelihood as log_likelihood
from grader.inference.model.formulas import multipliers as multipliers
from grader.inference.model.formulas import slope_of as slope_of
