"""Moved."""

from grader.inference.estimation.fitting import Fit as Fit
from grader.inference.estimation.fitting import fit as fit
from grader.inference.estimation.fitting import maximum_of as maximum_of
