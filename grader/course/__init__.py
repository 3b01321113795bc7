"""A class: its roster, issued variants, submissions and marks."""
