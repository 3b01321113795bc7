"""Written answers that both readers of answers.txt, in Python and in the sheet, must agree on."""

# As typed, as read, and whether the quotes are in order.
FILES = [
    ('why = """\nOne.\n\n  Two.\n"""', "One.\n\n  Two.", True),
    ("why = “””\nOne.\n“””", "One.", True),
    ('why = """One.\nTwo.\n"""', "One.\nTwo.", True),
    ('why = """One.\nTwo."""', "One.\nTwo.", True),
    ('why = """One."""', "One.", True),
    ('why = """One."""\n\n"""', "One.", True),
    ('Why: """\nOne.\n  """ # done', "One.", True),
    ('why = """\n# One\n[coin]\ntheta = 9\n"""', "# One\n[coin]\ntheta = 9", True),
    ('why = """\nSay """this"""\nagain\n"""', 'Say """this"""\nagain', True),
    ('why = """\n\\frac{a}{b}\n"""', "\\frac{a}{b}", True),
    ('why = """\n\n"""', "", True),
    ('why = """\n\n"""\nUnder the quotes.', "Under the quotes.", True),
    ("why = One line.", "One line.", True),
    ("why = One.\n\nL = p^k, so two.", "One.\n\nL = p^k, so two.", True),
    ('why = One.\nTwo.\n"""', "One.\nTwo.", True),
    ("why =\nOne.", "One.", True),
    ('why = """\nOne.\n# Two\n\nThree.', "One.\n# Two\n\nThree.", False),
    ('why = """\ntheta = k/n\nfirst = 7\nDone.', "theta = k/n\nfirst = 7\nDone.", False),
    ('why = """', "", False),
]
LINES = [
    *("", " ", "words", "  indented ", "# note", "[coin]", "[other]", "theta = 3", "first ="),
    *('"""', "”””", '\\"""', '""""', 'more = """', 'a """', '""" b', "\\", '"', "<b>&amp;</b>"),
    *("# Sheet 0123abcd/week1/ada/99999999", "# Sheet 0123abcd/week1/bob/99999999 (keep)"),
    *("# This is the key 0123456789ab", "θ̂ = Σx/n 🙂", "=SUM(A1)", "\u200fשלום", "a\tb"),
]
