"""Telling a key from a student's work. A key that has been edited is still a key."""

import hashlib
import re

from grader.handout.quoted import without_quoted

_STAMP = re.compile(r"[#＃] *This is the key [0-9a-f]{12}")


def stamped_key(answers: str) -> str:
    digest = hashlib.sha256(answers.encode(errors="replace")).hexdigest()[:12]
    return f"# This is the key {digest}\n{answers}"


def is_key(text: str) -> bool:
    return bool(_STAMP.search(text) and _STAMP.search(without_quoted(text)))
