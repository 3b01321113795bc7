"""Telling a key from a student's work.

Grading the keys is how an instructor tries a set out. Those files must stop counting when real
answers come in, or a student who hands in nothing would keep the key's full marks.
"""

import hashlib

_STAMP = "# This is the key "


def stamped_key(answers: str) -> str:
    digest = hashlib.sha256(answers.encode(errors="replace")).hexdigest()[:12]
    return f"{_STAMP}{digest}\n{answers}"


def began_as_key(text: str) -> bool:
    return text.startswith(_STAMP)


def is_key(text: str) -> bool:
    """Whether `grader key` wrote this text, and nobody has changed it since."""
    return began_as_key(text) and text == stamped_key(text.partition("\n")[2])
