"""Plots as SVG and as characters, on the same axes."""
