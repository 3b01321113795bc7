"""Log-likelihoods, derivatives and closed-form estimators."""
