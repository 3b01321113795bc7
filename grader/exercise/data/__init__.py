"""An exercise's data: random draws, the author's files, and formulas on them."""
