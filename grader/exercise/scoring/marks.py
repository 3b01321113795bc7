"""Marks and feedback for one student's answers to one exercise."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeAlias

from grader.document.results import Outcome, PartResult
from grader.exercise.compile.asks.prompts import listed
from grader.exercise.compile.plans import Plan
from grader.exercise.data.formulas import placed
from grader.exercise.scoring.follow_through import Followed, follows
from grader.exercise.variant.keys import FormulaKey, Key, KnownMistake, PartKey, accepted
from grader.marking.marker import mark_read, read
from grader.marking.outcome import Mark, Reading, Verdict
from grader.notation.edit import nodes
from grader.notation.identity import SameTree
from grader.notation.tree import Node, Number

REMEMBERED_LIMIT = 2000

_OUTCOMES = {verdict: Outcome(verdict) for verdict in Verdict}
_Judged: TypeAlias = tuple[Mark, KnownMistake | None]


def mark_answers(key: Key, answers: Mapping[str, str]) -> tuple[PartResult, ...]:
    """A result for every part, in order. Raises ExerciseError if the exercise is at fault."""
    results: dict[str, PartResult] = {}
    for part in key.parts:
        with placed(part.plan.part.place):
            result, mistake = _alone(part, answers.get(part.id, ""))
            results[part.id] = _with_credit(key, part, result, mistake, results)
    return tuple(results.values())


@dataclass(slots=True)
class _Known:
    mark: Mark  # against the key in symbols, which is the same for everyone
    judged: _Judged | None = None  # unless that depends on the student's data


@dataclass(slots=True)
class _Memory:
    """What a part's answers came to. A class repeats the same formulas, right and wrong."""

    # As typed, and also as read, so that spacing and spelling make no new answer.
    answers: dict[Hashable, _Known] = field(default_factory=dict)
    followed: dict[Hashable, Followed | None] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def _memory(plan: Plan) -> _Memory:
    return _Memory()


def _judged(part: PartKey, typed: str) -> _Judged:
    """A formula in symbols has the same mark, and is the same mistake, whoever types it."""
    if not isinstance(part, FormulaKey):
        return _diagnosed(part, part.mark(typed))
    known = _known(part, typed)
    if known.judged:
        return known.judged
    judged = _diagnosed(part, part.reconsidered(known.mark))
    if known.mark.verdict is Verdict.CORRECT or _is_general(part, known.mark):
        known.judged = judged
    return judged


def _known(part: FormulaKey, typed: str) -> _Known:
    answers = _memory(part.plan).answers
    if typed in answers:
        return answers[typed]
    answer = read(part.question, typed)
    if isinstance(answer, Mark):
        return _Known(answer)
    spelling = _spelling(answer[0])
    known = answers.get(spelling) or _Known(mark_read(part.question, *answer))
    if len(answers) < REMEMBERED_LIMIT:
        answers[typed] = answers[spelling] = known
    return known


def _spelling(reading: Reading) -> Hashable:
    """Equal trees may differ in their decimals, and 0.500 can stand for more than 0.5 can."""
    decimals = [node.decimal for node in nodes(reading.tree) if isinstance(node, Number)]
    return reading, *decimals


def _diagnosed(part: PartKey, mark: Mark) -> _Judged:
    wrong = mark.tree if mark.verdict is Verdict.INCORRECT else None
    return mark, part.diagnose(wrong) if wrong else None


def _followed(
    key: Key, part: PartKey, result: PartResult, answer: Node, earlier: Mapping[str, PartResult]
) -> Followed | None:
    """A formula in symbols follows alike for everyone whose wrong steps are the same."""
    steps = (earlier.get(step) for step in part.plan.sources)
    work = [result, *(step for step in steps if step and step.outcome is not Outcome.CORRECT)]
    context = tuple([(step.part, _answer_in(step)) for step in work])
    known = _memory(part.plan).followed
    if context in known:
        return known[context]
    followed = follows(key, part, answer, earlier)
    if len(known) < REMEMBERED_LIMIT and all(_is_general(key.part(r.part), r.mark) for r in work):
        known[context] = followed
    return followed


def _answer_in(result: PartResult) -> SameTree | None:
    tree = result.mark and result.mark.tree
    return SameTree(tree) if tree else None


def _is_general(part: PartKey, mark: Mark | None) -> bool:
    """Whether an answer has nothing to do with one student's data."""
    answer = mark.tree if mark else None
    return isinstance(part, FormulaKey) and not (answer and part.is_personal(answer))


def _alone(part: PartKey, typed: str) -> tuple[PartResult, KnownMistake | None]:
    """The result by the key alone, and the named mistake that a wrong answer is."""
    if not typed.strip():
        return PartResult(part.id, typed, Outcome.BLANK, 0, part.points, None, "No answer."), None
    mark, mistake = _judged(part, typed)
    outcome = _OUTCOMES[mark.verdict]
    score = part.points if outcome is Outcome.CORRECT else 0
    return PartResult(part.id, typed, outcome, score, part.points, mark, mark.message), mistake


def _with_credit(
    key: Key,
    part: PartKey,
    result: PartResult,
    mistake: KnownMistake | None,
    earlier: Mapping[str, PartResult],
) -> PartResult:
    """What a wrong answer earns as a named mistake, or by following from earlier answers."""
    mark = result.mark
    if mark is None or mark.verdict is not Verdict.INCORRECT or (answer := mark.tree) is None:
        return result
    followed = _followed(key, part, result, answer, earlier)
    if followed and followed.rounding_only:
        message = f"This follows from your rounded {_answers(followed)}."
        mark = accepted(mark)
        return replace(
            result, outcome=Outcome.CORRECT, score=part.points, mark=mark, message=message
        )
    if mistake:
        score = mistake.credit * part.points
        result = replace(result, score=score, message=mistake.message, mistake=mistake.id)
    share = part.plan.part.follow_through * part.points
    if followed and share > result.score:
        message = f"This is not the right answer, but it follows from your {_answers(followed)}."
        return replace(result, outcome=Outcome.FOLLOWS, score=share, message=message)
    return result


def _answers(followed: Followed) -> str:
    names = listed([f"'{part}'" for part in followed.parts])
    return f"answer{'s' * (len(followed.parts) > 1)} to {names}"
