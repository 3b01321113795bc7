"""The sheet that one student is shown."""

from dataclasses import replace

from grader.document.passage import Passage
from grader.document.sheet import Sheet, SheetPart
from grader.exercise.compile.guides import shortened
from grader.exercise.prepared import Prepared
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.variant import Variant


def make_sheet(prepared: Prepared, variant: Variant) -> Sheet:
    return sheet_of(make_key(prepared, variant))


def sheet_of(key: Key) -> Sheet:
    """The sheet that goes with a key, which already knows the form of each answer."""
    exercise, guides = key.prepared.exercise, key.prepared.guides
    parts: list[SheetPart] = []
    said = frozenset[str]()
    for part in key.parts:
        compiled = part.compiled
        whole = part.sheet_part(key.fill(compiled.prompt), guides[part.id])
        brief, said = whole.rendered(_in_its_place, said, compiled.label, compiled.reminder)
        parts.append(brief)
    return Sheet(exercise.name, exercise.title, key.fill(exercise.text), tuple(parts))


def _in_its_place(
    part: SheetPart, said: frozenset[str], label: str, reminder: str
) -> tuple[SheetPart, frozenset[str]]:
    guide, said = shortened(part.guide, said)
    earlier = Passage(reminder) if reminder else None
    return replace(part, guide=guide, label=label, reminder=earlier), said
