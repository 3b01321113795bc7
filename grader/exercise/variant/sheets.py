"""The sheet that one student is shown."""

from grader.document.sheet import Sheet
from grader.exercise.prepared import Prepared
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.variant import Variant


def make_sheet(prepared: Prepared, variant: Variant) -> Sheet:
    return sheet_of(make_key(prepared, variant))


def sheet_of(key: Key) -> Sheet:
    """The sheet that goes with a key, which already knows the form of each answer."""
    exercise, guides = key.prepared.exercise, key.prepared.guides
    parts = tuple(x.sheet_part(key.fill(x.compiled.prompt), guides[x.id]) for x in key.parts)
    return Sheet(exercise.name, exercise.title, key.fill(exercise.text), parts)
