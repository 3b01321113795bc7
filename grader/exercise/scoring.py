"""Marks and feedback for one student's answers to one exercise."""

from collections.abc import Mapping
from dataclasses import replace

from grader.exercise.following import Followed, follows
from grader.exercise.formulas import placed
from grader.exercise.keys import FormulaKey, Key, PartKey, accepted
from grader.exercise.prompts import listed
from grader.exercise.results import Outcome, PartResult
from grader.marking.outcome import Verdict

REMEMBERED_LIMIT = 2000


def mark_answers(key: Key, answers: Mapping[str, str]) -> tuple[PartResult, ...]:
    """A result for every part, in order. Raises ExerciseError if the exercise is at fault."""
    results: dict[str, PartResult] = {}
    for part in key.parts:
        with placed(part.plan.part.place):
            typed = answers.get(part.id, "")
            if isinstance(part, FormulaKey):
                results[part.id] = _remembered(key, part, typed, results)
            else:
                results[part.id] = _result(key, part, typed, results)
    return tuple(results.values())


def _remembered(
    key: Key, part: FormulaKey, typed: str, earlier: Mapping[str, PartResult]
) -> PartResult:
    """A formula in symbols has the same result for everyone whose wrong steps are the same."""
    steps = (earlier.get(step) for step in part.plan.sources)
    wrong = [step for step in steps if step and step.outcome is not Outcome.CORRECT]
    context = (typed, *(text for step in wrong for text in (step.part, step.typed)))
    results = part.plan.results
    if context in results:
        return results[context]
    result = _result(key, part, typed, earlier)
    if len(results) < REMEMBERED_LIMIT and not any(_is_personal(key, r) for r in (result, *wrong)):
        results[context] = result
    return result


def _is_personal(key: Key, result: PartResult) -> bool:
    part, answer = key.part(result.part), result.mark.tree if result.mark else None
    return answer is not None and (not isinstance(part, FormulaKey) or part.is_personal(answer))


def _result(key: Key, part: PartKey, typed: str, earlier: Mapping[str, PartResult]) -> PartResult:
    if not typed.strip():
        return PartResult(part.id, typed, Outcome.BLANK, 0, part.points, None, "No answer.")
    mark = part.mark(typed)
    score = part.points if mark.verdict is Verdict.CORRECT else 0
    result = PartResult(
        part.id, typed, Outcome(mark.verdict), score, part.points, mark, mark.message
    )
    answer = mark.tree
    if mark.verdict is not Verdict.INCORRECT or answer is None:
        return result
    followed = follows(key, part, answer, earlier)
    if followed and followed.rounding_only:
        message = f"This follows from your rounded {_answers(followed)}."
        mark = accepted(mark)
        return replace(
            result, outcome=Outcome.CORRECT, score=part.points, mark=mark, message=message
        )
    if mistake := part.diagnose(answer):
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
