"""The record of work, which only grows, and the folders that add to it."""
