"""Moved."""

from grader.inference.families.sampling import distinct_positions as distinct_positions
from grader.inference.families.sampling import positions as positions
from grader.inference.families.sampling import sampler as sampler
