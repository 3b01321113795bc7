"""One student's variant of an exercise as they see it. It holds no key."""

from dataclasses import dataclass

from grader.document.passage import Passage
from grader.marking.shape import Shape


# Compared by identity, so that a part which students share is a cheap cache key.
@dataclass(frozen=True, slots=True, eq=False)
class SheetPart:
    id: str
    prompt: Passage
    guide: Passage  # how to answer: the symbols allowed, the form, the precision
    points: float
    shape: Shape
    options: tuple[Passage, ...] = ()  # of a choice, lettered by shape.labels


@dataclass(frozen=True, slots=True)
class Sheet:
    exercise: str  # the file's stem
    title: str
    text: Passage
    parts: tuple[SheetPart, ...]
