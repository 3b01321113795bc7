"""What a part comes to when it is worked from the earlier keys, rounded as the sheet allows."""

from collections.abc import Iterator
from contextlib import suppress

from grader.errors import ExerciseError
from grader.exercise.variant.keys import Key, PartKey
from grader.marking.values import map_reals
from grader.notation.values import Value


def from_rounded_keys(key: Key, part: PartKey) -> Iterator[Value]:
    """These earn full marks too, and a shortcut such as Σy² − bΣxy may stray far from the key."""
    for way in part.compiled.value_routes if part.kind.is_numeric else ():
        if way.route.formulas or not set(way.parts) <= set(key.ids):
            continue
        earlier = [key.part(name) for name in way.parts]
        with suppress(ExerciseError):
            typed = {source.id: _as_typed(source) for source in earlier}
            if any(x.value is not None and typed[x.id] != x.value for x in earlier):
                yield part.comparable(way(part.dataset, typed))


def _as_typed(part: PartKey) -> Value:
    if part.value is None:
        return part.compiled.in_data(part.reference, ())(part.dataset.values)
    return map_reals(part.value, part.tolerance.as_promised)
