"""Distributions, likelihoods and their maxima; counts and smoothing."""
