"""Marks and feedback for one student's answers to one exercise."""

from collections.abc import Mapping
from dataclasses import replace

from grader.exercise.following import Followed, follows
from grader.exercise.formulas import placed
from grader.exercise.keys import Key, PartKey, accepted
from grader.exercise.prompts import listed
from grader.exercise.results import Outcome, PartResult
from grader.marking.outcome import Verdict


def mark_answers(key: Key, answers: Mapping[str, str]) -> tuple[PartResult, ...]:
    """A result for every part, in order. Raises ExerciseError if the exercise is at fault."""
    results: dict[str, PartResult] = {}
    for part in key.parts:
        with placed(part.plan.part.place):
            results[part.id] = _result(key, part, answers.get(part.id, ""), results)
    return tuple(results.values())


def _result(key: Key, part: PartKey, typed: str, earlier: Mapping[str, PartResult]) -> PartResult:
    if not typed.strip():
        return PartResult(part.id, typed, Outcome.BLANK, 0, part.points, None, "No answer.")
    mark = part.mark(typed)
    score = part.points if mark.verdict is Verdict.CORRECT else 0
    result = PartResult(
        part.id, typed, Outcome(mark.verdict), score, part.points, mark, mark.message
    )
    if mark.verdict is not Verdict.INCORRECT or mark.tree is None:
        return result
    followed = follows(key, part, mark.tree, earlier)
    if followed and followed.rounding_only:
        message = f"This follows from your rounded {_answers(followed)}."
        mark = accepted(mark)
        return replace(
            result, outcome=Outcome.CORRECT, score=part.points, mark=mark, message=message
        )
    if mistake := part.diagnose(mark.tree):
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
