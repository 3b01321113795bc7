"""One student's variant of an exercise as they see it. It holds no key."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, TypeVar

from grader.document.attachments import DataFile
from grader.document.passage import Passage
from grader.marking.shape import Shape

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class SheetPart:
    id: str
    prompt: Passage
    guide: Passage  # how to answer: the symbols allowed, the form, the precision
    points: float
    shape: Shape
    options: tuple[Passage, ...] = ()  # of a choice, lettered by shape.labels
    _renderings: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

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


def part_letter(index: int) -> str:
    """a to z, then aa, ab and so on, from index 0."""
    before, last = divmod(index, len(ascii_lowercase))
    return (part_letter(before - 1) if before else "") + ascii_lowercase[last]
