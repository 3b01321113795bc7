"""Estimators in closed form, and the estimates for one set of data, by formula, search or EM."""
