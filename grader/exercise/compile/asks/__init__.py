"""What each `ask` derives from the model."""
