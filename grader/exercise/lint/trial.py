"""Draw many variants, and count their defects."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import TypeAlias

from grader.errors import ExerciseError, Place
from grader.exercise.data.formulas import placed
from grader.exercise.lint.findings import Finding
from grader.exercise.prepared import Prepared
from grader.exercise.spec.exercise import VARIANT_BUDGET
from grader.exercise.variant.defects import Code, Defect, defect_of, defects
from grader.exercise.variant.drawing import ATTEMPTS_LIMIT, draw_unchecked, varies
from grader.exercise.variant.keys import Key
from grader.notation.budget import operation_budget

Progress: TypeAlias = Callable[[int, int], None]  # told how many are tried, of how many

# Such variants are redrawn. From this share of the draws on, that hides a fault in the exercise.
FAULT_SHARES = {Code.UNDEFINED: 0.02, Code.NO_ESTIMATE: 0.4, Code.TIE: 0.4, Code.CLOSE_MISTAKE: 0.8}
ENOUGH = 25  # variants to judge a share by

_SEARCHED = 5  # variants whose closed forms are checked against a numerical search
_FEWEST_FIT = 15  # of ATTEMPTS_LIMIT: with fewer, some student's draws may all fail
_SUBJECTS = {
    Code.REQUIREMENT: "{} condition fails",
    Code.UNDEFINED: "{} is undefined",
    Code.NO_ESTIMATE: "{} is undefined",
    Code.TIE: "{} is a tie",
    Code.KEY_REJECTED: "{} earns no marks",
}


class Trial:
    """Draws variants as `issue` does, but keeps count of the defects instead of passing them by."""

    def __init__(
        self,
        prepared: Prepared,
        variants: int,
        thorough: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.searched = _SEARCHED if thorough else 0
        self.sound: list[Key] = []
        self.tried = self.drawn = 0
        # For each variant tried and unsound, its first defect.
        self.reasons: Counter[str] = Counter()
        self.defects: dict[tuple[Code, Place | None], list[Defect]] = defaultdict(list)
        wanted = variants if varies(prepared) else 1
        limit = max(ATTEMPTS_LIMIT, 10 * variants) if varies(prepared) else 1
        while self.tried < wanted and self.drawn < limit and not self._is_hopeless():
            with placed(Place(str(prepared.exercise.path))), operation_budget(VARIANT_BUDGET):
                self._try(prepared)
            if progress:
                progress(self.tried, wanted)

    def _is_hopeless(self) -> bool:
        """Showing that there is no maximum is slow, so stop once the fault is beyond doubt."""
        counts = (len(f) for (code, _), f in self.defects.items() if code is Code.NO_ESTIMATE)
        return max(counts, default=0) >= max(ENOUGH, self.tried / 2)

    def _try(self, prepared: Prepared) -> None:
        self.drawn += 1
        try:
            key = draw_unchecked(
                prepared, ("lint", str(self.drawn)), (), self.tried < self.searched
            )
        except ExerciseError as error:
            found = [defect_of(error)]
        else:
            found = list(defects(key))
            self.sound += [] if found else [key]
        if not found or found[0].code is not Code.REQUIREMENT:
            self.tried += 1
            self.reasons.update(_stated(defect, "a value") for defect in found[:1])
        for kind, defect in {(defect.code, defect.error.place): defect for defect in found}.items():
            self.defects[kind].append(defect)

    def findings(self) -> Iterator[Finding]:
        rare = len(self.sound) * ATTEMPTS_LIMIT < _FEWEST_FIT * self.drawn
        most = max(map(len, self.defects.values()), default=0)
        for (code, place), found in self.defects.items():
            defect = found[0]
            to_blame = rare and len(found) == most
            if code is Code.REQUIREMENT and not to_blame:
                continue
            total = self.drawn if code is Code.REQUIREMENT else self.tried
            fault = to_blame or len(found) >= FAULT_SHARES.get(code, 0) * total
            cause = f"{how_often(len(found), total)} {_stated(defect)}. {defect.error.cause}"
            fix = defect.error.fix if fault else "Those variants are redrawn."
            if fault and (not to_blame or not fix) and "require" not in fix:
                fix = f"{fix} Mend the formula or the draws, or add a 'require'.".strip()
            yield Finding(code, defect.part, fault, ExerciseError(cause, fix, place))


def _stated(defect: Defect, subject: str = "this") -> str:
    return _SUBJECTS[defect.code].format(f"the key of '{defect.part}'" if defect.part else subject)


def how_often(count: int, total: int) -> str:
    return f"In {count} of {total} variants" if total > 1 else "For these data"
