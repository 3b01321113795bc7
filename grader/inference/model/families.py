"""Moved."""

from grader.inference.families.family import Family as Family
from grader.inference.families.family import family_formula as family_formula
from grader.inference.families.table import FAMILIES as FAMILIES
from grader.inference.families.table import bind as bind
