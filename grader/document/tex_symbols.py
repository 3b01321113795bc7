"""Tables of LaTeX's symbols, accents, alphabets, environments and escapes."""

import unicodedata

from latex2mathml.symbols_parser import convert_symbol

from grader.document.boxes import Box, Form
from grader.notation.print.latex import TEX_ESCAPES

ACCENTS = {
    **dict.fromkeys((r"\hat", r"\widehat"), "\u0302"),
    **dict.fromkeys((r"\tilde", r"\widetilde"), "\u0303"),
    r"\bar": "\u0304",
    r"\overline": "\u0305",
    r"\vec": "\u20d7",
    r"\dot": "\u0307",
    r"\ddot": "\u0308",
    r"\check": "\u030c",
}
# The style's name in Unicode.
ALPHABETS = {
    **dict.fromkeys((r"\boldsymbol", r"\bm"), "BOLD ITALIC"),
    **dict.fromkeys((r"\mathcal", r"\mathscr"), "SCRIPT"),
    r"\mathbf": "BOLD",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathfrak": "FRAKTUR",
}
# Opening bracket, alignment of the columns, closing bracket.
ENVIRONMENTS = {
    **dict.fromkeys(("aligned", "align", "align*", "split"), ("", "rl", "")),
    **dict.fromkeys(("matrix", "gathered", "array"), ("", "c", "")),
    "pmatrix": ("(", "c", ")"),
    "bmatrix": ("[", "c", "]"),
    "vmatrix": ("|", "c", "|"),
    "cases": ("{", "l", ""),
}
# How a character is written in text. Older font encodings have other glyphs for < > and |.
TEXT_ESCAPES = TEX_ESCAPES | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
TEXT_COMMANDS = {
    **{command.removesuffix("{}"): character for character, command in TEXT_ESCAPES.items()},
    **dict.fromkeys(("\\ ", r"\,", "~"), " "),
}

_FUNCTIONS = "ln log lg exp sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan arg det dim"
_LIMITS = "max min sup inf lim gcd Pr"
_SPACES = {
    r"\,": "0.167",
    r"\:": "0.222",
    r"\;": "0.278",
    "\\ ": "0.3",
    "\\\n": "0.3",
    "~": "0.3",
    r"\quad": "1",
    r"\qquad": "2",
    r"\!": "0",
}
_NAMED = {
    **{f"\\{name}": Box(Form.FUNCTION, name) for name in _FUNCTIONS.split()},
    **{f"\\{name}": Box(Form.LIMIT, name) for name in _LIMITS.split()},
    **{command: Box(Form.SPACE, width) for command, width in _SPACES.items()},
    **{command: Box(Form.OPEN, bar) for command, bar in ((r"\lvert", "|"), (r"\lVert", "‖"))},
    **{command: Box(Form.CLOSE, bar) for command, bar in ((r"\rvert", "|"), (r"\rVert", "‖"))},
    **{f"\\arg{name}": Box(Form.LIMIT, f"arg {name}") for name in ("max", "min")},
    r"\bmod": Box(Form.BINARY, "mod"),
}
_CHARACTERS = {
    **{f"\\{character}": character for character in "{}_&%$#"},
    "-": "−",
    "*": "∗",
    r"\ast": "∗",
    r"\sim": "∼",
    r"\cdot": "⋅",
    "'": "′",
    r"\lt": "<",
    r"\gt": ">",
    r"\setminus": "∖",
    r"\backslash": "\\",
}
_FORMS = {
    **dict.fromkeys("+−±∓×⋅·÷∗∘∪∩∖∧∨⊕⊗", Form.BINARY),
    **dict.fromkeys("=<>≤≥≠≈≃≅≡∼∝≪≫∈∉∋⊂⊆⊃⊇∣⟂:≔→←↔↦⇒⇐⇔⟹⟸⟺⟶⩽⩾", Form.RELATION),
    **dict.fromkeys(",;", Form.COMMA),
    **dict.fromkeys("([{⟨⌊⌈", Form.OPEN),
    **dict.fromkeys(")]}⟩⌋⌉", Form.CLOSE),
    **dict.fromkeys("∑∏∫∬⋃⋂", Form.LARGE),
}


def symbol(token: str) -> Box | None:
    """The box for a command or character, or None if it names no symbol."""
    if token in _NAMED:
        return _NAMED[token]
    character = _CHARACTERS.get(token, token)
    if len(character) > 1:
        code = convert_symbol(token)
        if code is None or unicodedata.category(chr(int(code, 16))).startswith("M"):
            return None
        character = chr(int(code, 16))
    # Greek capitals are upright by custom.
    is_variable = character.isalpha() and not "Α" <= character <= "Ω"
    return Box(_FORMS.get(character, Form.VARIABLE if is_variable else Form.ORDINARY), character)


def in_alphabet(box: Box, style: str) -> Box:
    """The box with its letters and digits in a style, where Unicode has them."""
    if box.children:
        return Box(box.form, box.text, tuple(in_alphabet(child, style) for child in box.children))
    if box.form not in (Form.VARIABLE, Form.NUMBER, Form.ORDINARY):
        return box
    return Box(box.form, "".join(_styled(character, style) for character in box.text))


def _styled(character: str, style: str) -> str:
    words = unicodedata.name(character, "").split()
    letter = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER"))
    # The oldest, such as ℝ and ℒ, lack the first word.
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character
