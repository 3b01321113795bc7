"""What the marks say about the exercises and the class."""
