"""`answers.txt`: a `[section]` an exercise, and one line `part = answer`, taken as typed."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from grader.errors import did_you_mean, shortened
from grader.files import MEGABYTE
from grader.handout.identity import sheet_line
from grader.handout.quoted import (
    INVISIBLE,
    QUOTES,
    as_text,
    closed_answers,
    is_closing,
    needs_quotes,
    opened_part,
    quoted,
    read_quoted,
    without_quoted,
)
from grader.handout.record import Handout, HandoutPart, part_letter

ANSWERS_FILE = "answers.txt"
# A browser numbers a second download, and Notepad adds its own .txt.
ANSWERS_NAME = re.compile(r"answers(?: ?[-(]([0-9]{1,3})\)?)?(?:\.txt){1,2}", re.IGNORECASE)
ANSWERS_LIMIT = MEGABYTE
ANSWERS_FORMAT = 1
PROBLEM_LIMIT = 50

Answers = dict[str, dict[str, str]]  # exercise → part → as typed
Layout = Mapping[str, Sequence[str]]  # exercise → its parts
Parts = Collection[tuple[str, str]]  # each by its exercise and id

_HEADING = re.compile(r"(\[)?([^\[\],=#]{1,200})\]?\s*(?:#.*)?")
_ASSIGNMENT = re.compile(r"([^=＝:]{1,80})([=＝:])(.*)")
_PLAIN_HEADING = re.compile(r"\[[\w.-]+\]\s*(?:#.*)?")
_NO_ANSWER = re.compile(r"|#.*|\[[^\[\],]*\]|[\w.-]+ *=")
_VALUES = re.compile(r"(?!.*[A-Za-z]{3} [A-Za-z]{2})(?=.*(?:[0-9]|\w[/^(]|\\))[^=]*")
_OPERATORS = tuple("+-−–*×·/^")


@dataclass(frozen=True, slots=True)
class Problem:
    """A line that gives no answer. It names the part, if it leaves that part unreadable."""

    line: int
    message: str
    exercise: str | None = None
    part: str | None = None


@dataclass(frozen=True, slots=True)
class AnswerFile:
    answers: Answers  # every part of the layout, with "" where there is no single answer
    lines: dict[tuple[str, str], list[int]]  # the lines that each exercise and part takes up
    problems: tuple[Problem, ...]


def answers_text(handout: Handout, answers: Answers | None = None) -> str:
    """The file as it is handed out, or filled in."""
    owner = " ".join(filter(None, (handout.student_name, f"({handout.student})")))
    blocks = [
        _comment(f"{handout.course}: {handout.set_name}, for {owner}")
        + (f"{sheet_line(handout.sheet)}\n" if handout.sheet else "")
        + _comment("The questions are in sheet.html. Type each answer after its =, on one line.")
        + _comment("Put any remark after a #. `grader check` shows how each answer is read.")
        + _comment(f"Format {ANSWERS_FORMAT}")
    ]
    for exercise in handout.exercises:
        given = (answers or {}).get(exercise.name, {})
        blocks.append(f"[{exercise.name}]\n{_comment(exercise.title)}")
        blocks += (
            _question(part, index)
            + _answer_line(part.id, given.get(part.id, ""), part.shape.multiline)
            + "\n"
            for index, part in enumerate(exercise.parts)
        )
    return "\n".join(blocks)


def _question(part: HandoutPart, index: int) -> str:
    where = f"Write as many lines as you need between the two {QUOTES}." * part.shape.multiline
    prompt = f"({part_letter(index)}) {part.prompt}"
    return "".join(map(_comment, (prompt, *part.lettered_options, part.guide, where)))


def _comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.splitlines() if line.strip())


def _answer_line(part: str, typed: str, multiline: bool) -> str:
    typed = typed if multiline else " ".join(typed.splitlines())
    return f"{part} = {quoted(typed) if multiline or needs_quotes(typed) else typed}"


def is_blank(text: str) -> bool:
    """Whether an answer file holds only prompts, headings and empty answers, as handed out."""
    if not all(_NO_ANSWER.fullmatch(line.strip()) for line in without_quoted(text).split("\n")):
        return False
    return not any(typed for _, _, typed in closed_answers(text.splitlines()))


def with_answer(
    text: str, layout: Layout, exercise: str, part: str, typed: str, multiline: Parts = ()
) -> str:
    """The file with one answer replaced, and all else as the student left it."""
    lines = text.splitlines()
    taken = read_answers(text, layout, multiline).lines.get((exercise, part))
    written = _answer_line(part, typed, (exercise, part) in multiline)
    if taken:
        lines[taken[0] - 1] = written
        dropped = set(taken[1:])
        lines = [line for number, line in enumerate(lines, 1) if number not in dropped]
    else:
        lines += ["", f"[{exercise}]", written]
    return "\n".join(lines) + "\n"


def read_answers(text: str, layout: Layout, multiline: Parts = ()) -> AnswerFile:
    """Read the file as people save it. A bad line costs no answer but its own."""
    problems: list[Problem] = []
    answers: Answers = {exercise: dict.fromkeys(parts, "") for exercise, parts in layout.items()}
    if text.startswith("{\\rtf"):
        message = "This file is rich text (RTF). Save it as plain text."
        return AnswerFile(answers, {}, (Problem(1, message),))
    entries: dict[tuple[str, str], list[_AnswerLine]] = {}
    for found in _entries(text, layout, multiline):
        if isinstance(found, _AnswerLine):
            entries.setdefault((found.exercise, found.part), []).append(found)
        elif len(problems) < PROBLEM_LIMIT:
            problems.append(found)
    for (exercise, part), repeats in entries.items():
        filled = list({entry.typed: entry for entry in repeats if entry.typed}.values())
        if (exercise, part) in multiline:
            answers[exercise][part] = "\n\n".join(entry.typed for entry in filled)
        elif len(filled) > 1:
            problems.append(_conflict(*filled[:2]))
        elif filled:
            answers[exercise][part] = filled[0].typed
    lines = {key: [n for entry in found for n in entry.lines] for key, found in entries.items()}
    return AnswerFile(answers, lines, tuple(sorted(problems, key=lambda problem: problem.line)))


@dataclass(slots=True)
class _AnswerLine:
    exercise: str
    part: str
    typed: str
    lines: list[int] = field(default_factory=list)

    def continues_with(self, number: int, line: str) -> bool:
        """Whether the next line is plainly more of this answer, wrapped or typed underneath."""
        if not self.is_above(number) or "=" in line.lstrip("&="):
            return False
        unfinished = not self.typed or self.typed.endswith((*_OPERATORS, ",", "(", "[", "{"))
        more_maths = line.startswith((*_OPERATORS, "=", "&")) and any(map(str.isalnum, line))
        return unfinished or (more_maths and not re.search(r"[a-z]{2} [a-z]{2,} [a-z]", line))

    def is_above(self, number: int) -> bool:
        return number == self.lines[-1] + 1 and len(self.lines) <= 20


def _entries(text: str, layout: Layout, multiline: Parts) -> Iterator[_AnswerLine | Problem]:
    # Above the first heading, a part is still clear if only one exercise has it.
    in_reach: Layout = layout
    entry = None
    raw = text.replace("\x1a", "").splitlines()
    lines = [INVISIBLE.sub("", line).strip() for line in raw]
    answered: set[tuple[str, str]] = set()
    done = 0

    def unanswered(line: str) -> tuple[str, str] | None:
        found = "=" in line and _start_entry(0, line, in_reach)
        return (
            (found.exercise, found.part)
            if found and (found.exercise, found.part) not in answered
            else None
        )

    for number, line in enumerate(lines, 1):
        if number <= done or not line or line[0] in "#＃" or is_closing(line):
            continue
        heading = _HEADING.fullmatch(line)
        if heading and (exercise := _find(heading[2], layout)):
            in_reach = {exercise: layout[exercise]}
        elif heading and heading[1] and any(map(str.isalpha, heading[2])):
            # What follows must not be marked against the exercise above.
            in_reach = {}
            yield Problem(number, _unknown_section(heading[2], layout))
        elif started := _start_entry(number, line, in_reach):
            is_multiline = (started.exercise, started.part) in multiline
            if started.typed or is_multiline:
                answered.add((started.exercise, started.part))
            if is_multiline or opened_part(line):
                yield from _of_several_lines(started, raw, is_multiline, unanswered)
                entry, done = None, started.lines[-1]
            else:
                yield (entry := started)
        elif entry and entry.continues_with(number, line):
            entry.typed = f"{entry.typed} {line}".strip()
            entry.lines.append(number)
        elif entry and entry.is_above(number) and _VALUES.fullmatch(line):
            # More of a printout, or a second value. Neither may be dropped.
            entry.typed = f"{entry.typed}\n{line}"
            entry.lines.append(number)
        elif in_reach:
            yield Problem(number, _stray_line(line, in_reach))


def _of_several_lines(
    entry: _AnswerLine,
    lines: Sequence[str],
    is_multiline: bool,
    unanswered: Callable[[str], object],
) -> Iterator[_AnswerLine | Problem]:
    """The entry with all its lines, however much of the quoting is missing."""
    start = entry.lines[0] - 1
    found = read_quoted(lines, start)
    entry.typed, end = (found.text, found.end or start + 1) if found else (entry.typed, start + 1)
    unclosed = found is not None and found.end is None
    # What is typed under a pair of empty quotes is the answer too.
    if unclosed or not found or (is_multiline and not entry.typed):
        rest, end = end, _open_end(lines, end, unclosed, unanswered)
        entry.typed = as_text([entry.typed, *lines[rest:end]])
        end += end < len(lines) and is_closing(lines[end])
    entry.lines = list(range(start + 1, end + 1))
    yield entry
    if unclosed:
        cause = (
            f"The {QUOTES} of '{entry.part}' is never closed, so its answer is read to line {end}."
        )
        yield Problem(start + 1, f"{cause} End it with a line that has only {QUOTES}.")


def _open_end(
    lines: Sequence[str], start: int, is_quoted: bool, unanswered: Callable[[str], object]
) -> int:
    """Where text with no closing quotes ends: at a heading, or before another part's question."""
    last_lines = {}  # `theta = …` is only a step of a proof if theta is answered further down
    end = start
    while end < len(lines):
        line = lines[end].strip()
        is_question = not is_quoted and line.startswith("#") and not lines[end - 1].strip()
        if is_question or _PLAIN_HEADING.fullmatch(line) or opened_part(line) or is_closing(line):
            break
        if part := unanswered(line):
            last_lines[part] = end
        end += 1
    end = min([end, *last_lines.values()])
    if end < len(lines) and is_closing(lines[end]):
        return end
    comments = ("", "#") if end < len(lines) else ("",)
    while end > start and lines[end - 1].strip()[:1] in comments:
        end -= 1
    return end


def _start_entry(number: int, line: str, in_reach: Layout) -> _AnswerLine | None:
    assignment = _ASSIGNMENT.fullmatch(line)
    if not assignment:
        return None
    name = assignment[1].rstrip()
    found = [(e, part) for e, parts in in_reach.items() if (part := _find(name, parts))]
    return _AnswerLine(*found[0], assignment[3].strip(), [number]) if len(found) == 1 else None


def _find(typed: str, names: Iterable[str]) -> str | None:
    if typed in names:
        return typed
    alike = [name for name in names if _fold(name) == _fold(typed)]
    return alike[0] if len(alike) == 1 else None


def _fold(name: str) -> str:
    """A name without what a word processor or a hurried hand changes."""
    return re.sub(r"[\s_\-‐–—−]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def _unknown_section(name: str, layout: Layout) -> str:
    fix = did_you_mean(name[:80], layout, f"The exercises are: {', '.join(layout)}.")
    return f"There is no exercise [{shortened(name)}], so the answers under it are not read. {fix}"


def _stray_line(line: str, in_reach: Layout) -> str:
    assignment = _ASSIGNMENT.fullmatch(line)
    if len(in_reach) > 1:
        return f"'{shortened(line)}' is not under an exercise. Put its [heading] above it."
    [(exercise, parts)] = in_reach.items()
    if line.startswith("["):
        return f"'{shortened(line)}' is not read. A heading is [name], on a line of its own."
    if assignment and assignment[2] != ":":
        name = assignment[1].strip()
        fix = did_you_mean(name, parts, f"Its parts are: {', '.join(parts)}.")
        return f"[{exercise}] has no part '{name}', so '{shortened(line)}' is not read. {fix}"
    return f"'{shortened(line)}' is not read. Write 'part = answer', or start a note with #."


def _conflict(first: _AnswerLine, second: _AnswerLine) -> Problem:
    message = (
        f"'{first.part}' has two answers: '{shortened(first.typed)}' on line {first.lines[0]} and "
        f"'{shortened(second.typed)}' on line {second.lines[0]}. Keep one."
    )
    return Problem(second.lines[0], message, first.exercise, first.part)
