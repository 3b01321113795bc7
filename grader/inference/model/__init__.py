"""A model as read from a spec: its likelihood, prior and parameter space."""
