"""Drawing a student's variant, again and again until it is fit to hand out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import filterfalse

from grader.errors import ExerciseError, Place
from grader.exercise.compile.caching import remembered
from grader.exercise.data.block import draw_data, draw_defined
from grader.exercise.data.formulas import LENGTH, evaluate_formula, placed
from grader.exercise.data.streams import generator
from grader.exercise.prepared import Prepared
from grader.exercise.spec.exercise import VARIANT_BUDGET
from grader.exercise.spec.model_calls import model_calls
from grader.exercise.variant.defects import (
    Code,
    Defect,
    UnmetRequirementError,
    close_mistakes,
    defect_of,
    key_defects,
    unmet_requirement,
)
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.survey import Survey, survey
from grader.exercise.variant.variant import Variant
from grader.inference.families.sampling import distinct_positions
from grader.notation.budget import OverBudgetError, operation_budget
from grader.notation.edit import free_names

ATTEMPTS_LIMIT = 1000
DEFECTIVE_LIMIT = 100  # of the attempts that meet `require`
_MOST_CLOSE = 400  # draws in which a named mistake is close, after which the best of them is taken
_REDRAWS_LIMIT = 5000


def draw_variant(prepared: Prepared, stream: tuple[str, ...]) -> Variant:
    return draw_key(prepared, stream).variant


def draw_key(prepared: Prepared, stream: tuple[str, ...], without: Collection[str] = ()) -> Key:
    """The first variant from this stream that has no defect, with the key made in checking it."""
    without = frozenset(without)
    with placed(Place(str(prepared.exercise.path))):
        # The survey is the whole class's, and so is not charged to the first student.
        found = surveyed(prepared, without) if varies(prepared) else None
        with operation_budget(VARIANT_BUDGET):
            key = _first_fit(_Draws(prepared, stream, without), found)
    if found:
        key = _fairest(key, _Draws(prepared, (*stream, "again"), without, _REDRAWS_LIMIT), found)
    orders = {
        part_id: _shuffled(len(key.part(part_id).options), (*stream, "order of", part_id))
        for part_id, compiled in prepared.parts.items()
        if compiled.is_shuffled and part_id not in without
    }
    return key.reordered(orders).with_figures()


def _shuffled(count: int, stream: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(distinct_positions(generator(stream), count, count))


def varies(prepared: Prepared) -> bool:
    return bool(prepared.drawn)


def draw_unchecked(
    prepared: Prepared,
    stream: tuple[str, ...],
    without: Collection[str] = (),
    thorough: bool = False,
) -> Key:
    try:
        values = draw_data(prepared.exercise.data, stream, prepared.shown)
    except ExerciseError:
        _insist_on_what_is_defined(prepared, stream)
        raise
    return make_key(prepared, Variant(values, {}, prepared.kept), without, thorough)


def _insist_on_what_is_defined(prepared: Prepared, stream: tuple[str, ...]) -> None:
    """That b/a has no value is no fault in a draw that `a > 0` rules out."""
    exercise = prepared.exercise
    values = draw_defined(exercise.data, stream, prepared.shown) if exercise.require else {}
    for requirement in exercise.require:
        tree = requirement.tree
        if free_names(tree) - {LENGTH} <= values.keys() and not model_calls(tree):
            try:
                requirement.check(evaluate_formula(tree, values, requirement.place))
            except ExerciseError as error:
                raise UnmetRequirementError(error.cause, error.fix, error.place) from None


def _first_fit(search: "_Draws", found: Survey | None) -> Key:
    closest: list[tuple[int, Key]] = []
    for key in search:
        if not (found and (close := close_mistakes(key) - found.always_close)):
            return key
        closest.append((len(close), key))
        if len(closest) == _MOST_CLOSE:
            break
    if closest:
        return min(closest, key=lambda entry: entry[0])[1]
    raise search.failure()


def _fairest(first: Key, others: "_Draws", found: Survey) -> Key:
    """The first draw, unless a wrong method passes on it and another can be found.

    This comes second, so that a seed keeps its data whenever the list of wrong methods grows, and
    so that a long search never stops an exercise from being issued.
    """
    with suppress(OverBudgetError), operation_budget(VARIANT_BUDGET):
        if not found.is_fair(first):
            redraws = others.unless(found.is_plainly_unfair)
            return next(filterfalse(found.lets_a_mistake_pass, redraws), first)
    return first


@remembered
def surveyed(prepared: Prepared, without: frozenset[str]) -> Survey:
    return survey(_Draws(prepared, ("probe",), without))


class _Draws:
    """The variants of a stream that have no defect, as far as the limits."""

    def __init__(
        self,
        prepared: Prepared,
        stream: tuple[str, ...],
        without: frozenset[str],
        attempts: int = ATTEMPTS_LIMIT,
    ) -> None:
        self.attempts = attempts if varies(prepared) else 1
        self.prepared = prepared
        self.stream = stream
        self.without = without
        self.found: list[Defect] = []

    def __iter__(self) -> Iterator[Key]:
        return self.unless(lambda _: False)

    def unless(self, is_unwanted: Callable[[Key], bool]) -> Iterator[Key]:
        defective = 0
        for attempt in range(self.attempts):
            try:
                key = draw_unchecked(
                    self.prepared, (*self.stream, f"attempt {attempt}"), self.without
                )
                if (defect := unmet_requirement(key)) is None:
                    if is_unwanted(key):
                        continue
                    defect = next(key_defects(key), None)
            except ExerciseError as error:
                defect = defect_of(error)
            if defect is None:
                yield key
                continue
            self.found.append(defect)
            defective += defect.code is not Code.REQUIREMENT
            if defective == DEFECTIVE_LIMIT:
                return

    def failure(self) -> ExerciseError:
        place = Counter(defect.error.place for defect in self.found).most_common(1)[0][0]
        usual = next(defect.error for defect in self.found if defect.error.place == place)
        if len(self.found) == 1:
            return usual
        cause = f"None of {len(self.found):,} draws was fit to hand out. {usual.cause}"
        return ExerciseError(cause, usual.fix, place)
