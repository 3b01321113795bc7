"""Counts, n-gram models and naive Bayes."""
