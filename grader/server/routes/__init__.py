"""The addresses of a course's server, a module for each kind of visitor or page."""
