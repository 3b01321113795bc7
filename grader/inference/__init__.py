"""Statistical models, their estimators and posteriors; counts and smoothing."""
