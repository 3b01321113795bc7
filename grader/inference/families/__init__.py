"""The families of distributions, each one record with its density, support and sampler."""
