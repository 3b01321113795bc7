"""The web server: sheets with readings as you type, marks at once, practice and staff pages."""
