"""Numerical maximisation of a likelihood or a posterior."""
