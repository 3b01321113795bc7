"""An exercise as its author wrote it, read from YAML."""
