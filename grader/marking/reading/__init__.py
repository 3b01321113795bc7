"""Readers that the kinds of answer share: chains, lists, labels and their places in the text."""
