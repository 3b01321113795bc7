"""Remove what stands around an answer and cannot change its value: markup, units and words."""
