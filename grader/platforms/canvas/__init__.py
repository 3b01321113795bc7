"""Canvas's own file formats."""
