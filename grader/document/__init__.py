"""Prose, maths, tables, plots, sheets and results, in a form that no output format owns."""
