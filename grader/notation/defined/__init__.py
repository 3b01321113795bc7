"""Functions that are defined by a formula in simpler ones, so that every back end has them."""
