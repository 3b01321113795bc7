"""A choice among lettered options, or between yes and no."""

import re

from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.reading.labels import clean_label, matching_label
from grader.marking.reading.lists import ENTRIES, find_label, known_label, list_contents
from grader.marking.reading.spans import Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.notation.print.latex import latex
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Items, Label, Node
from grader.notation.values import Value

YES_NO = ("yes", "no")


class ChoiceKind(ValueKind):
    name, noun = "choice", "a choice"
    has_options = True
    is_typeset = False

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        if not isinstance(value, bool):
            return None
        return ("yes" if value else "no",), Shape(self.name, labels=YES_NO)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        if shape.labels == YES_NO:
            return "Type `yes` or `no`."
        if shape.several:
            return "Type the letter of every option that is right, with commas between them."
        return "Type the letter of one option."

    def read(self, span: Span, shape: Shape) -> Node:
        span = list_contents(span)
        if find_label(span, shape.labels) is not None:
            words = [span]
        elif letters := _by_option_text(span, shape):
            return _chosen(letters, shape, span.start)
        elif shape.several and span.text.lower() in ("", "none"):
            words = []
        else:
            found = re.compile(r"[^\s,;()&]+").finditer(span.source, span.start, span.end)
            words = [span.group(word) for word in found if word[0].lower() != "and"] or [span]
            if len(words) == 1 and all(matching_label(x, shape.labels) for x in words[0].text):
                words = [Span(span.source, at, at + 1) for at in range(*words[0][1:])]
        return _chosen({known_label(word, shape.labels) for word in words}, shape, span.start)

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        same = set(self.items(answer)) == set(self.items(reference))
        return [Reason.EQUAL if same else Reason.DIFFERENT]

    def plain(self, tree: Node) -> str:
        return ", ".join(x.text for x in self.items(tree) if isinstance(x, Label)) or "none"

    def latex(self, tree: Node) -> str:
        return latex(Label(self.plain(tree)))


KIND = ChoiceKind()


def _by_option_text(span: Span, shape: Shape) -> set[str]:
    """The letters of the options whose texts are typed, or none if any part is no option."""
    texts = [text.removesuffix(".") for text in shape.option_texts]
    letters = {x: y for x, y in zip(texts, shape.labels, strict=False) if texts.count(x) == 1}

    def letter(part: Span) -> str | None:
        text = matching_label(clean_label(part.text), letters)
        return find_label(part, shape.labels) or (None if text is None else letters[text])

    for parts in ([span], span.split(ENTRIES)):
        found = set(map(letter, parts))
        if None not in found:
            return set(filter(None, found))
    return set()


def _chosen(letters: set[str], shape: Shape, at: int) -> Node:
    if len(letters) != 1 and not shape.several:
        raise NotationError("Choose just one.", "", at, Reason.WRONG_LENGTH)
    return Items(tuple(Label(label) for label in shape.labels if label in letters))
