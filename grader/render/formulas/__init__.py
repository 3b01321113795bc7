"""Formulas with a student's values in them, as MathML and Typst."""
