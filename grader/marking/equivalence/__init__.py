"""Whether two formulas or equations agree on a domain."""
