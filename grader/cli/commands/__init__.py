"""One module a command, in a folder for each section of `grader --help`."""
