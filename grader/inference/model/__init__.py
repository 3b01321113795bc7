"""Families, likelihoods, priors and the parameter space."""
