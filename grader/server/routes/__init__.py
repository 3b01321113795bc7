"""The addresses of a course's server, a module for each kind of user or page."""
