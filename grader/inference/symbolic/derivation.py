"""Moved."""

from grader.inference.estimation.derivation import Derivation as Derivation
from grader.inference.estimation.derivation import derive as derive
