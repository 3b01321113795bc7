"""One student's data, key and sheet."""
