"""Tables of Unicode: Greek letters, superscripts, subscripts and look-alikes."""

import unicodedata

GREEK = {
    letter: name if letter.islower() else name.capitalize()
    for letter in "αβγδεζηθικλμνξπρστυφχψωΔΘΛΞΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}
GREEK_LETTER = {name: letter for letter, name in GREEK.items()} | {"Gamma": "Γ"}

SUPERSCRIPTS = dict(
    zip(
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵅᵝᵞᵟᶿᵠᐟ",
        "0123456789+-()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWαβγδθφ/",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip("₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789+-=aehijklmnoprstuvx", strict=True)
)
FROM_SUPERSCRIPT = str.maketrans(SUPERSCRIPTS)
FROM_SUBSCRIPT = str.maketrans(SUBSCRIPTS)
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_LOOK_ALIKES = {
    "-": "−–—‐‑‒﹣",
    "*": "×∗✕✖⨯",
    "·": "⋅∙•",
    "E": "ᴇ",
    "‖": "∥",
    "…": "⋯",
    "⟨": "〈",
    "⟩": "〉",
    "/": "÷∕⁄",
    "|": "∣│",
    "^": "ˆ",
    ".": "。",
    '"': "“”„",
    "'": "‘’′",
    "Σ": "∑",
    "Π": "∏",
    "\u0304": "\u0305",
    " ": "\u200b\u200c\u200d\u2060\u2061\u2062\ufeff",
}
_FOLDED = {character: plain for plain, group in _LOOK_ALIKES.items() for character in group}
_KEPT = {*SUPERSCRIPTS, *SUBSCRIPTS}


def fold(text: str) -> str:
    """Replace look-alikes, such as mathematical italics, one for one so that offsets hold."""
    return text if text.isascii() else "".join(map(_fold_character, text))


def _fold_character(character: str) -> str:
    if character.isascii() or character in _KEPT:
        return character
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) > 1 or unicodedata.decomposition(character).startswith(("<su", "<circle>")):
        return character
    return _FOLDED.get(plain, plain)
