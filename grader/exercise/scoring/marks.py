"""Marks and feedback for one student's answers to one exercise."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from grader.document.passage import listed
from grader.document.results import Outcome, PartResult
from grader.exercise.data.formulas import placed
from grader.exercise.diagnosis import diagnose
from grader.exercise.diagnosis.numerals import Numerals, number_entries
from grader.exercise.parts.base import KnownMistake, PartKey, as_correct
from grader.exercise.parts.formula import REMEMBERED_LIMIT
from grader.exercise.scoring.accounts import Account, agreement, rounds
from grader.exercise.scoring.follow_through import accounts
from grader.exercise.scoring.rounding import by_rounding
from grader.exercise.variant.keys import Key
from grader.marking.outcome import Mark, Verdict
from grader.notation.problems import Reason
from grader.notation.tree import Call, Node

_MOST_NAMED = 6  # entries in one message


def mark_answers(
    key: Key, answers: Mapping[str, str], last: str | None = None
) -> tuple[PartResult, ...]:
    """Each part's result, as far as `last`. Raises ExerciseError if the exercise is at fault."""
    results: dict[str, PartResult] = {}
    for part in map(key.part, key.ids):
        with placed(part.compiled.spec.place):
            results[part.id] = _best_reading(key, part, answers.get(part.id, ""), results)
        if part.id == last:
            break
    return tuple(results.values())


def _best_reading(
    key: Key, part: PartKey, typed: str, earlier: Mapping[str, PartResult]
) -> PartResult:
    """An answer that can be read in more than one way gets the better, as from a human."""
    result = _marked(key, part, typed, earlier)
    if not (result.mark and result.mark.readings):
        return result
    readings = (_marked(key, part, text, earlier) for text in result.mark.readings)
    best = max(readings, key=lambda x: (x.score, x.outcome is Outcome.CORRECT))
    note = f"This can be read in more than one way, and was marked as {best.typed}."
    return replace(best, typed=typed, message=f"{best.message} {note}")


def _marked(key: Key, part: PartKey, typed: str, earlier: Mapping[str, PartResult]) -> PartResult:
    if not typed.strip():
        return PartResult(part.id, typed, Outcome.BLANK, 0, part.points, None, "No answer.")
    if part.kind.needs_person:
        return PartResult(part.id, typed, Outcome.AWAITING, 0, part.points, None, "")
    mark, mistake = part.judge(typed)
    if mark.verdict is Verdict.CORRECT and (mistake := _hidden_mistake(key, part, mark)):
        mark = replace(mark, verdict=Verdict.INCORRECT, reason=Reason.DIFFERENT)
    outcome = Outcome(mark.verdict)
    score = part.points if outcome is Outcome.CORRECT else 0
    result = PartResult(part.id, typed, outcome, score, part.points, mark, mark.message)
    if mark.share is not None:  # Its follow-through is from its own lines.
        message = f"{mark.message} {mistake.message}" if mistake else mark.message
        named = mistake.id if mistake else None
        return replace(result, score=mark.share * part.points, message=message, mistake=named)
    if outcome is not Outcome.INCORRECT or mark.tree is None:
        return result
    found = _accounts(key, part, result, mark.tree, earlier)
    if mistake:
        found = [x for x in found if not _explains_better(part, mistake, x, mark.tree)]
    # A wrong method is named where it was used, and not again in all that follows from it.
    if mistake and not (mistake.is_method and any(all(x.entries) for x in found)):
        score = mistake.credit * part.points
        result = replace(result, score=score, message=mistake.message, mistake=mistake.id)
    result = _with_credit(part, result, mark, found)
    is_unexplained = result.outcome is Outcome.INCORRECT and not result.mistake
    return _diagnosed(key, part, result, mark, earlier) if is_unexplained else result


def _diagnosed(
    key: Key, part: PartKey, result: PartResult, mark: Mark, earlier: Mapping[str, PartResult]
) -> PartResult:
    """The same marks, with what can be said of why."""
    if mark.reason in (Reason.TOO_FEW_FIGURES, Reason.PERCENTAGE):
        return replace(result, mistake=str(mark.reason))
    if mark.reading is None or not (found := diagnose(key, part, mark.reading.tree, earlier)):
        return result
    says_more = result.message != mark.message or mark.reason is Reason.PARTLY_UNDEFINED
    sentences = (
        (result.message, found.message) if says_more else (found.message, mark.reading.warning)
    )
    message, released = " ".join(filter(None, sentences)), found.released_message
    return replace(result, message=message, mistake=found.id, released_message=released)


def _hidden_mistake(key: Key, part: PartKey, mark: Mark) -> KnownMistake | None:
    """The wrong method that an answer within the default tolerance is, to its last figure."""
    fitted = part.tolerance.is_default and part.issued_figures is not None
    if not (fitted and part.kind.is_numeric and mark.tree and part.value is not None):
        return None
    if all(rounds(part, part.value, mark.tree)) or part.alternatives:
        return None
    if any(all(rounds(part, value, mark.tree)) for value in part.tabled):
        return None
    if _is_key_as_far_as_typed(part, mark.tree):
        return None
    mistake = part.diagnose(mark.tree)
    if not mistake or mistake.value is None or not all(rounds(part, mistake.value, mark.tree)):
        return None
    return None if any(all(x.entries) for x in by_rounding(key, part, mark.tree)) else mistake


def _is_key_as_far_as_typed(part: PartKey, answer: Node) -> bool:
    """`50` is 49.908 to the figures that it has, though 50.0 is not."""
    entries = number_entries(answer)
    typed = Numerals.of(entries)
    return bool((abs(typed.values - part.numbers) <= typed.spacings / 2).all()) and not any(
        isinstance(x, Call) and x.function != "neg" for x in entries
    )


def _explains_better(part: PartKey, mistake: KnownMistake, account: Account, answer: Node) -> bool:
    """Whether a mistake explains an answer better than rounding does."""
    if not (account.rounding_only and part.kind.is_numeric) or mistake.value is None:
        return False
    if account.value is None or not all(rounds(part, mistake.value, answer)):
        return False
    # Where both fit, the student's own earlier answers are evidence of rounding.
    return not (account.parts and all(rounds(part, account.value, answer)))


def _accounts(
    key: Key, part: PartKey, result: PartResult, answer: Node, earlier: Mapping[str, PartResult]
) -> list[Account]:
    """A formula in symbols follows alike for everyone whose wrong formulas are the same."""
    if not part.kind.in_symbols:
        return accounts(key, part, answer, earlier)
    sources = (earlier.get(name) for name in part.compiled.sources)
    work = [
        result,
        *(x for x in sources if x and x.outcome not in (Outcome.CORRECT, Outcome.BLANK)),
    ]
    readings = [x.mark.reading if x.mark else None for x in work]
    context = tuple(
        (x.part, x.message, y and y.identity) for x, y in zip(work, readings, strict=True)
    )
    known: dict[Hashable, list[Account]] = part.compiled.followed
    if context in known:
        return known[context]
    found = accounts(key, part, answer, earlier)
    shared = (
        y and not key.part(x.part).is_personal(y.tree) for x, y in zip(work, readings, strict=True)
    )
    if len(known) < REMEMBERED_LIMIT and all(shared):
        known[context] = found
    return found


def _with_credit(
    part: PartKey, result: PartResult, mark: Mark, found: Sequence[Account]
) -> PartResult:
    """Each entry earns the most that any account of it does."""
    by_key = (
        agreement(part, part.question, mark.tree) if part.is_by_entry and mark.tree else (False,)
    )
    share = part.compiled.spec.follow_through
    found = sorted(
        (x for x in found if x.rounding_only or share), key=lambda x: not x.rounding_only
    )
    best = [
        None if ok else next((x for x in found if x.entries[n]), None)
        for n, ok in enumerate(by_key)
    ]
    credits = [
        1 if ok or (x and x.rounding_only) else share if x else 0
        for ok, x in zip(by_key, best, strict=True)
    ]
    used = [x for x in best if x]
    wrong = [n for n, ok in enumerate(by_key) if not ok and not best[n]]
    from_wrong = [x for x in used if not x.rounding_only]
    if not wrong and not used:  # a named mistake that is within the tolerance
        return result
    if not wrong and not from_wrong:
        message = f"This follows from your rounded {_answers(used)}."
        message = (
            message if any(x.parts for x in used) else "Correct, apart from rounding on the way."
        )
        return PartResult(
            part.id,
            result.typed,
            Outcome.CORRECT,
            part.points,
            part.points,
            as_correct(mark),
            message,
        )
    # An entry that is always 0 earns nothing, but costs like any other if it is wrong.
    zeros = part.zeros if part.is_by_entry else set()
    counted = [credit for n, credit in enumerate(credits) if not (by_key[n] and n in zeros)]
    score = part.points * sum(counted) / len(counted)
    if score <= result.score:
        return result
    if not wrong:
        message = f"This is not the right answer, but it follows from your {_answers(from_wrong)}."
        return replace(result, outcome=Outcome.FOLLOWS, score=score, message=message)
    sentences = [_wrong_entries(part, wrong)]
    sentences += [f"Other entries follow from your {_answers(from_wrong)}."] if from_wrong else []
    sentences += [result.message] if result.mistake or mark.reason is not Reason.DIFFERENT else []
    return replace(result, score=score, message=" ".join(sentences))


def _wrong_entries(part: PartKey, positions: Sequence[int]) -> str:
    names = part.kind.entry_names(part.shape)
    named = [names[n] if n < len(names) else f"entry {n + 1}" for n in positions]
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} more"]
    return f"Not right: {listed(named)}."


def _answers(used: Sequence[Account]) -> str:
    names = [f"'{part}'" for part in dict.fromkeys(part for x in used for part in x.parts)]
    return f"answer{'s' * (len(names) > 1)} to {listed(names)}"
