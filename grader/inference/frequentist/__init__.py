"""What is derived from the sampling distribution: information, risk, intervals and tests."""
