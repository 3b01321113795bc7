"""Text to tree: a scanner makes tokens, `parser` makes a tree, and `reader` runs and checks both.

An answer's scanner is built up by subclasses, a notation each: `scanner`, `numerals`, `words`,
`spoken`, `typed`, `tex`.
"""
