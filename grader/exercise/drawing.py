"""Drawing a student's variant, again and again until it is fit to hand out."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from grader.errors import ExerciseError
from grader.exercise.data import draw_data
from grader.exercise.flaws import close_mistakes, flaws
from grader.exercise.keys import Key, make_key
from grader.exercise.plans import ChoicePlan
from grader.exercise.prepared import Prepared
from grader.exercise.streams import generator
from grader.exercise.variant import Variant

ATTEMPTS_LIMIT = 1000
# A mistake that passes for the key in this many variants running will not be drawn away.
_PATIENCE = 30


def draw_variant(prepared: Prepared, stream: tuple[str, ...]) -> Variant:
    """The first variant from this stream that has no flaw."""
    key = _first_fit(prepared, stream)
    orders = {
        part_id: _shuffled(len(key.part(part_id).options), (*stream, "order of", part_id))
        for part_id, plan in prepared.plans.items()
        if isinstance(plan, ChoicePlan) and plan.choice.shuffle
    }
    return replace(key.variant, orders=orders)


def _shuffled(count: int, stream: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(map(int, generator(stream).permutation(count)))


def varies(prepared: Prepared) -> bool:
    return any(entry.drawn for entry in prepared.exercise.data.entries)


def draw_unchecked(prepared: Prepared, stream: tuple[str, ...], thorough: bool = False) -> Key:
    data = prepared.exercise.data
    kept = prepared.shown.union(entry.name for entry in data.entries if entry.drawn)
    variant = Variant(draw_data(data, stream, prepared.shown), {}, kept)
    return make_key(prepared, variant, thorough=thorough)


def _draw_sound(prepared: Prepared, stream: tuple[str, ...], attempt: int) -> Key:
    key = draw_unchecked(prepared, (*stream, f"attempt {attempt}"))
    if flaw := next(flaws(key), None):
        raise flaw.error
    return key


def _first_fit(prepared: Prepared, stream: tuple[str, ...]) -> Key:
    if not varies(prepared):
        return _draw_sound(prepared, stream, 0)
    errors: list[ExerciseError] = []
    sound: list[tuple[int, Key]] = []
    for attempt in range(ATTEMPTS_LIMIT):
        try:
            key = _draw_sound(prepared, stream, attempt)
        except ExerciseError as error:
            errors.append(error)
            continue
        close = close_mistakes(key)
        if not close or not (close := close - unavoidable(prepared)):
            return key
        sound.append((len(close), key))
    if sound:
        return min(sound, key=lambda entry: entry[0])[1]
    place = Counter(error.place for error in errors).most_common(1)[0][0]
    usual = next(error for error in errors if error.place == place)
    cause = f"None of {ATTEMPTS_LIMIT:,} draws was fit to hand out. {usual.cause}"
    raise ExerciseError(cause, usual.fix, place)


@lru_cache(maxsize=256)
def unavoidable(prepared: Prepared) -> frozenset[tuple[str, str]]:
    """The named mistakes that pass for the key whatever is drawn. `lint` reports them."""
    close: set[tuple[str, str]] | None = None
    tried = 0
    for attempt in range(ATTEMPTS_LIMIT if varies(prepared) else 1):
        try:
            found = close_mistakes(_draw_sound(prepared, ("probe",), attempt))
        except ExerciseError:
            continue
        close = found if close is None else close & found
        tried += 1
        if not close or tried == _PATIENCE:
            break
    return frozenset(close or ())
