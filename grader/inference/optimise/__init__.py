"""Numerical maximisation and EM."""
