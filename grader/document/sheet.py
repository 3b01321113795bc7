"""One student's variant of an exercise as they see it. It holds no key."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.document.attachments import DataFile
from grader.document.passage import Passage
from grader.marking.shape import Shape

T = TypeVar("T")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, slots=True, eq=False)
class SheetPart:
    id: str
    prompt: Passage
    guide: Passage  # how to answer: the symbols allowed, the form, the precision
    points: float
    shape: Shape
    options: tuple[Passage, ...] = ()  # of a choice, lettered by shape.labels
    label: str = ""  # in LaTeX, what the answer is equal to
    # What earlier parts have said for this one. It is shown where the part stands alone.
    reminder: Passage | None = None
    _renderings: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def unit(self) -> str:
        return unit_text(self.shape.unit)

    @property
    def lead(self) -> Passage | None:
        """What stands before the box, or before the answer in a solution."""
        relation = r"\propto" if self.shape.up_to == "factor" else "="
        is_one_value = not (self.options or self.shape.multiline or self.shape.labels)
        return Passage(f"${self.label} {relation}$") if self.label and is_one_value else None

    def rendered(self, render: Callable[..., T], *arguments: Hashable) -> T:
        """`render(self, *arguments)`, made once for all the students who have this part."""
        if (render, arguments) not in self._renderings:
            self._renderings[render, arguments] = render(self, *arguments)
        rendering: T = self._renderings[render, arguments]
        return rendering


@dataclass(frozen=True, slots=True)
class Sheet:
    exercise: str  # the file's stem
    title: str
    text: Passage
    parts: tuple[SheetPart, ...]

    @property
    def passages(self) -> list[Passage]:
        """All that its author wrote."""
        return [self.text, *(x for part in self.parts for x in (part.prompt, *part.options))]

    @property
    def files(self) -> dict[str, bytes]:
        """The student's data files, by name."""
        files = (value.file for value in self.text.values if isinstance(value, DataFile))
        return {file.name: file.data for file in files}


def unit_text(unit: str) -> str:
    """cm² for cm^2."""
    return re.sub(r"\^(-?[0-9]+)(?![.0-9])", lambda power: power[1].translate(_RAISED), unit)
