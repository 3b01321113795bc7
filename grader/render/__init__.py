"""Sheets, solutions and feedback as HTML, terminal text and PDF."""
