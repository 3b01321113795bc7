"""Marks and feedback for one student's answers to one exercise."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from grader.document.results import Outcome, PartResult
from grader.exercise.compile.guides import listed
from grader.exercise.data.formulas import placed
from grader.exercise.parts.base import KnownMistake, PartKey, as_correct
from grader.exercise.parts.formula import REMEMBERED_LIMIT
from grader.exercise.scoring.follow_through import Followed, follows
from grader.exercise.variant.keys import Key
from grader.marking.outcome import Verdict
from grader.notation.problems import Reason
from grader.notation.tree import Node


def mark_answers(
    key: Key, answers: Mapping[str, str], last: str | None = None
) -> tuple[PartResult, ...]:
    """Each part's result, as far as `last`. Raises ExerciseError if the exercise is at fault."""
    results: dict[str, PartResult] = {}
    for part in map(key.part, key.ids):
        with placed(part.compiled.spec.place):
            result, mistake = _alone(part, answers.get(part.id, ""))
            results[part.id] = _with_credit(key, part, result, mistake, results)
        if part.id == last:
            break
    return tuple(results.values())


def _followed(
    key: Key, part: PartKey, result: PartResult, answer: Node, earlier: Mapping[str, PartResult]
) -> Followed | None:
    """A formula in symbols follows alike for everyone whose wrong formulas are the same."""
    sources = (earlier.get(name) for name in part.compiled.sources)
    work = [result, *(x for x in sources if x and x.outcome is not Outcome.CORRECT)]
    context = tuple((x.part, x.mark and x.mark.reading and x.mark.reading.identity) for x in work)
    known: dict[Hashable, Followed | None] = part.compiled.followed
    if context in known:
        return known[context]
    followed = follows(key, part, answer, earlier)
    personal = (key.part(x.part).is_personal(x.mark.tree if x.mark else None) for x in work)
    if len(known) < REMEMBERED_LIMIT and not any(personal):
        known[context] = followed
    return followed


def _alone(part: PartKey, typed: str) -> tuple[PartResult, KnownMistake | None]:
    """The result by the key alone, and the named mistake that a wrong answer is."""
    if not typed.strip():
        return PartResult(part.id, typed, Outcome.BLANK, 0, part.points, None, "No answer."), None
    mark, mistake = part.judge(typed)
    outcome = Outcome(mark.verdict)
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
        mark = as_correct(mark)
        return replace(
            result, outcome=Outcome.CORRECT, score=part.points, mark=mark, message=message
        )
    # A wrong method is named where it was used, and not again in all that follows from it.
    if mistake and not (followed and mistake.is_method):
        score = mistake.credit * part.points
        result = replace(result, score=score, message=mistake.message, mistake=mistake.id)
    result = _by_entry(part, answer, result)
    share = part.compiled.spec.follow_through * part.points
    if followed and share > result.score:
        message = f"This is not the right answer, but it follows from your {_answers(followed)}."
        return replace(result, outcome=Outcome.FOLLOWS, score=share, message=message)
    return result


def _by_entry(part: PartKey, answer: Node, result: PartResult) -> PartResult:
    right = [reason is Reason.EQUAL for reason in part.question.compare(answer).entries]
    if not part.is_by_entry or not any(right):
        return result
    counted = [ok for n, ok in enumerate(right) if not (ok and n in part.zeros)]
    names = [x for x, ok in zip(part.kind.entry_names(part.shape), right, strict=True) if not ok]
    score = max(result.score, part.points * sum(counted) / len(counted))
    return replace(result, score=score, message=f"Not right: {listed(names)}.")


def _answers(followed: Followed) -> str:
    names = listed([f"'{part}'" for part in followed.parts])
    return f"answer{'s' * (len(followed.parts) > 1)} to {names}"
