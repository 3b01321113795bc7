"""The head of a function in R or Python, which only says what its formula depends on."""

import re

from grader.notation.parse.vocabulary import Vocabulary
from grader.notation.patterns import regex

_HEAD = regex(
    r"\s*(?:(?P<name>[A-Za-z][\w.]*)\s*(?:<-|=)\s*)?"
    r"(?P<head>function\s*\((?P<r>[\w, ]+)\)|lambda\s(?P<python>[\w, ]+):)"
)


def function_head(text: str, vocabulary: Vocabulary) -> tuple[re.Match[str], list[str]] | None:
    """The head that starts the text, and its arguments, if all are the question's own symbols."""
    if not (head := _HEAD.match(text)):
        return None
    typed = (head["r"] or head["python"]).split(",")
    names = [name for x in typed if (name := vocabulary.declared(x.strip()))]
    if head["python"] and not head["name"] and "lambda" in set(vocabulary.names).difference(names):
        return None  # The word may be the question's own λ.
    return (head, names) if len(names) == len(typed) else None
