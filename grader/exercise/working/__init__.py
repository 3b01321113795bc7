"""Mark a derivation line by line, against the recipe for the maximum."""
