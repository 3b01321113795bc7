"""Drawing a student's variant, again and again until it is fit to hand out."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from grader.errors import ExerciseError, Place
from grader.exercise.compile.memory import remembered
from grader.exercise.data.block import draw_data
from grader.exercise.data.formulas import placed
from grader.exercise.data.streams import generator
from grader.exercise.prepared import Prepared
from grader.exercise.spec.exercise import VARIANT_BUDGET
from grader.exercise.variant.defects import Code, Defect, close_mistakes, defect_of, defects
from grader.exercise.variant.keys import Key, make_key
from grader.exercise.variant.variant import Variant
from grader.inference.families.sampling import distinct_positions
from grader.notation.budget import operation_budget

ATTEMPTS_LIMIT = 1000
DEFECTIVE_LIMIT = 100  # of the attempts that meet `require`
# A mistake that passes for the key in this many variants running will not be drawn away.
_PATIENCE = 200


def draw_variant(prepared: Prepared, stream: tuple[str, ...]) -> Variant:
    return draw_key(prepared, stream).variant


def draw_key(prepared: Prepared, stream: tuple[str, ...], without: Collection[str] = ()) -> Key:
    """The first variant from this stream that has no defect, with the key made in checking it."""
    with placed(Place(str(prepared.exercise.path))), operation_budget(VARIANT_BUDGET):
        key = _first_fit(prepared, stream, frozenset(without))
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
    variant = Variant(draw_data(prepared.exercise.data, stream, prepared.shown), {}, prepared.kept)
    return make_key(prepared, variant, without, thorough)


def _first_fit(prepared: Prepared, stream: tuple[str, ...], without: frozenset[str]) -> Key:
    search = _Draws(prepared, stream, without)
    closest: list[tuple[int, Key]] = []
    for key in search:
        close = close_mistakes(key)
        if not close or not (close := close - unavoidable(prepared, without)):
            return key
        closest.append((len(close), key))
        if len(closest) == 2 * _PATIENCE:
            break
    if closest:
        return min(closest, key=lambda entry: entry[0])[1]
    raise search.failure()


class _Draws:
    """The variants of a stream that have no defect, as far as the limits."""

    def __init__(
        self, prepared: Prepared, stream: tuple[str, ...], without: frozenset[str]
    ) -> None:
        self.prepared = prepared
        self.stream = stream
        self.without = without
        self.found: list[Defect] = []

    def __iter__(self) -> Iterator[Key]:
        defective = 0
        for attempt in range(ATTEMPTS_LIMIT if varies(self.prepared) else 1):
            try:
                key = draw_unchecked(
                    self.prepared, (*self.stream, f"attempt {attempt}"), self.without
                )
                defect = next(defects(key), None)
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


@remembered
def unavoidable(
    prepared: Prepared, without: frozenset[str] = frozenset()
) -> frozenset[tuple[str, str]]:
    """The named mistakes that pass for the key whatever is drawn. `lint` reports them."""
    close: set[tuple[str, str]] | None = None
    for key in islice(_Draws(prepared, ("probe",), without), _PATIENCE):
        close = close_mistakes(key) if close is None else close & close_mistakes(key)
        if not close:
            break
    return frozenset(close or ())
