"""Posterior distributions and their averages."""
