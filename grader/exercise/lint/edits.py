"""Which edits to an issued exercise are a fix, and which would change what students were asked."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from grader.document.display import show
from grader.errors import ExerciseError, raise_all, shortened
from grader.exercise.compile.references import form_of
from grader.exercise.data.block import DataEntry, restore_data
from grader.exercise.lint.visibility import Visibility, is_stated, needed_entries
from grader.exercise.parts.base import PartKey
from grader.exercise.prepared import Prepared
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.variant import variant_from_json
from grader.marking.shape import Shape
from grader.marking.values import reals
from grader.notation.print.text import plain
from grader.notation.tree import Items

_RESTORE = "Restore the wording, and mend only the key."
_SAMPLES = 40  # variants by which to tell what can be counted from a sheet


def check_edit(
    issued: Prepared,
    current: Prepared,
    variants: Iterable[Mapping[str, Any]],
    excused: Collection[str] = (),
) -> None:
    """Raise, naming each edit that would make a key disagree with a sheet that was handed out.

    The parts in `excused` are not held to their sheet, as when an erratum has gone out.
    """
    parts = [part for part in current.parts if part not in excused]
    errors = {
        current.parts[part].spec.place: ExerciseError(
            f"Part '{part}' is not on the sheets that were handed out.",
            "Remove it, or give it back its old id.",
            current.parts[part].spec.place,
        )
        for part in parts
        if part not in issued.parts
    }
    parts = [part for part in parts if part in issued.parts]
    watched = _watched_entries(issued, current, parts)
    for stored in variants:
        old = make_key(issued, variant_from_json(issued, stored))
        new = make_key(current, variant_from_json(current, stored))
        changes = list(_data_changes(old, new, watched))
        # Changed data would change every key, so only the first cause is worth naming.
        for error in changes or _part_changes(old, new, parts):
            errors.setdefault(error.place or current.exercise.text_place, error)
    raise_all(list(errors.values()) or list(_newly_hidden(issued, current, parts)))


def _newly_hidden(issued: Prepared, current: Prepared, parts: list[str]) -> Iterator[ExerciseError]:
    """Keys that have come to rest on a draw which cannot be worked out from the sheet."""
    added = {
        part: needed_entries(current.parts[part].trees, current, issued.shown)
        - needed_entries(issued.parts[part].trees, issued, issued.shown)
        for part in parts
        if current.parts[part].quantity
    }
    if not any(added.values()):
        return
    samples = [
        draw_key(current, ("edit", str(n)), current.parts.keys() - parts) for n in range(_SAMPLES)
    ]
    visibility = Visibility(current, samples)
    for part, names in added.items():
        compiled = current.parts[part]
        if hidden := sorted(names.intersection(visibility.hidden(Items(compiled.trees), compiled))):
            cause = f"The key of '{part}' now needs '{hidden[0]}', which the sheets do not show."
            yield ExerciseError(cause, "Work it out from what they show.", compiled.spec.place)


def _watched_entries(issued: Prepared, current: Prepared, parts: list[str]) -> frozenset[str]:
    """The entries that are shown, and those behind a key whose values the sheet implies."""
    entries = issued.exercise.data.entries
    behind_draws = {name for entry in entries if entry.drawn for name in entry.needs}
    in_words = {
        entry.name
        for entry in entries
        if not entry.needs and is_stated(issued.exercise.samples[0][entry.name], issued)
    }
    drawn = {entry.name for entry in entries if entry.drawn}
    trees = [tree for part in parts for tree in current.parts[part].trees]
    return issued.shown | needed_entries(trees, current) & (behind_draws | in_words | drawn)


def _data_changes(old: Key, new: Key, watched: Collection[str]) -> Iterator[ExerciseError]:
    block = new.prepared.exercise.data
    before = {entry.name: entry.tree for entry in old.prepared.exercise.data.entries}
    if all(entry.tree == before.get(entry.name) for entry in block.entries):
        return
    draws = {entry.name: new.variant.values[entry.name] for entry in block.entries if entry.drawn}
    now = restore_data(block, draws, old.prepared.shown)
    for entry in block.entries:
        was = old.variant.values.get(entry.name)
        if entry.name in watched and was is not None and show(was) != show(now[entry.name]):
            cause = (
                f"'{entry.name}' was {shortened(show(was), 40)} when the sheets were made,"
                f" and would now be {shortened(show(now[entry.name]), 40)}."
            )
            yield ExerciseError(cause, "Undo that edit.", entry.place)
            return


def _part_changes(old: Key, new: Key, parts: list[str]) -> Iterator[ExerciseError]:
    same_text = old.fill(old.prepared.exercise.text) == new.fill(new.prepared.exercise.text)
    for part in parts:
        was, now = old.part(part), new.part(part)
        place = now.compiled.spec.place
        if not _still_reads(was.shape, now.shape):
            cause = f"Part '{part}' now takes another form of answer than the sheets ask for."
            yield ExerciseError(cause, "Keep its kind, labels, length and symbols.", place)
        elif _is_stricter(was, now):
            cause = f"Part '{part}' is now stricter than its sheets, which say"
            promise = f"'{was.tolerance.sentence}'"
            yield ExerciseError(f"{cause} {promise}", "Restore its tolerance.", place)
        elif _same_key(was, now):
            continue
        elif _question(old, was) != _question(new, now):
            yield _question_changed(old.prepared, new.prepared, now)
        elif not same_text:
            cause = f"The text has changed, and so has the key of '{part}'."
            yield ExerciseError(cause, _RESTORE, new.prepared.exercise.text_place)
        elif entry := _edited_draw(old.prepared, new.prepared, now):
            cause = f"The draw of '{entry.name}' has changed, and so has the key of '{part}'."
            fix = "Students hold the old draws: restore this one, and mend only the key."
            yield ExerciseError(cause, fix, entry.place)


def _edited_draw(issued: Prepared, current: Prepared, part: PartKey) -> DataEntry | None:
    before = {entry.name: entry.tree for entry in issued.exercise.data.entries}
    needed = needed_entries(part.compiled.trees, current)
    draws = (entry for entry in current.exercise.data.entries if entry.drawn)
    return next((e for e in draws if e.name in needed and e.tree != before.get(e.name)), None)


def _question(key: Key, part: PartKey) -> tuple[object, ...]:
    return key.fill(part.compiled.prompt), part.compiled.reminder, part.options


def _question_changed(issued: Prepared, current: Prepared, part: PartKey) -> ExerciseError:
    cause = f"The question of part '{part.id}' has changed, and so has its key."
    old, new, ask = issued.exercise.model, current.exercise.model, part.compiled.ask
    if part.compiled.spec.prompt is not None or ask is None or old is None or new is None:
        return ExerciseError(cause, _RESTORE, part.compiled.spec.place)
    stated = {factor.density for factor in (*old.likelihood, *old.prior)}
    edited = (factor.place for factor in new.factors(ask.method) if factor.density not in stated)
    place = next(edited, None) or part.compiled.spec.place
    return ExerciseError(f"{cause} Its prompt is made from the model.", "Undo that edit.", place)


def _still_reads(was: Shape, now: Shape) -> bool:
    """Whether every answer of the form that the sheet asked for is still of the right form."""
    names = [{symbol.name for symbol in shape.symbols} for shape in (was, now)]
    return form_of(was) == form_of(now) and names[0] <= names[1]


def _is_stricter(was: PartKey, now: PartKey) -> bool:
    if now.value is None or was.compiled.spec.tolerance == now.compiled.spec.tolerance:
        return False
    return not all(now.tolerance.admits(was.tolerance.as_promised(x), x) for x in reals(now.value))


def _same_key(was: PartKey, now: PartKey) -> bool:
    if now.kind.needs_person:
        return was.text == now.text
    if was.value is not None and now.value is not None:
        return show(was.value) == show(now.value)
    loose = [replace(key.shape, symbols=()) for key in (was, now)]
    return loose[0] == loose[1] and plain(was.reference) == plain(now.reference)
