"""Marking a set's record of work, and checking the marks before they are sent."""
