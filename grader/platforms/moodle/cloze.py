"""A question bank as Moodle XML: a category an exercise, and a cloze question a variant."""

import base64
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from grader.course.config.adjustments import column
from grader.platforms.banks.bank import Bank, BankExercise, BankPart, BankVariant, Platform
from grader.platforms.banks.number_boxes import BoxLimits, Target, written
from grader.platforms.banks.wording import Fragments
from grader.platforms.banks.xml_tree import element, xml_text
from grader.platforms.exported import Note
from grader.render.documents import for_marker

MOODLE = Platform(
    name="Moodle",
    # Some versions widen every tolerance by 1e-14, and would take 0 for a small likelihood.
    limits=BoxLimits(places=12, digits=14),
    part_marks=True,
    entries_note="Moodle marks each entry on its own; the sheet gives marks only if all are right.",
    marks_entries=True,
)

# A brace could open a gap. Inside one, the others end a message, and entities are decoded once.
_BRACES = {ord(character): f"&#{ord(character)};" for character in "{}"}
_GAP_SYNTAX = {ord(character): f"&#{ord(character)};" for character in "{}#~\\&"}

# Each of Moodle's emoticons has a bracket, as (h) and :) do, or a dash inside it, as 8-o does.
_EMOTICON_LIKE = re.compile(r"[()]|\S-\S")
# The filter also looks inside tags. A run of text holds whole formulas, as MathJax needs.
_RUN = re.compile(r"(<a .*?</a>|<img [^>]*>|[^<]+)|<[^>]*>", re.DOTALL)


def moodle_xml(bank: Bank) -> str:
    quiz = element("quiz")
    for exercise in bank.exercises:
        for name, essay, _ in _categories(exercise):
            folders = (folder.replace("/", "//") for folder in (bank.set_name, name))
            path = element("text", "/".join(["$course$", "top", *folders]))
            quiz.append(element("question", element("category", path), type="category"))
            quiz.extend(
                _question(exercise.title, x) if essay is None else _essay(exercise.title, x, essay)
                for x in exercise.variants
            )
    return xml_text(quiz)


def _categories(exercise: BankExercise) -> Iterator[tuple[str, int | None, float]]:
    """Each one's name, written part and points. A cloze question cannot hold an essay."""
    if points := _cloze_points(exercise.variants[0]):
        yield exercise.name, None, points
    for index, part in enumerate(exercise.variants[0].parts):
        if part.is_essay:
            yield column(exercise.name, part.sheet.id), index, part.sheet.points


def _cloze_points(variant: BankVariant) -> float:
    return sum(part.sheet.points for part in variant.parts if part.boxes or part.right)


def moodle_notes(bank: Bank) -> Iterator[Note]:
    """What the instructor has to set in the quiz, since a bank cannot."""
    for name, _, points in (found for x in bank.exercises for found in _categories(x)):
        marks = written(points)
        advice = f"Add one random question from this category, and set its maximum mark to {marks}."
        yield Note(name, advice)
    yield Note(
        bank.set_name,
        "The general feedback is the worked solution, and students share variants. In the quiz's "
        "review options, show it and the right answer only after the quiz has closed.",
    )


def _question(title: str, variant: BankVariant) -> Element:
    page, solution = (Fragments("@@PLUGINFILE@@/", tex=True) for _ in range(2))
    # Weights must be whole numbers. The quiz scales their sum to the question's maximum mark.
    shares = [_share(part) for part in variant.parts if part.boxes or part.right]
    scale = math.lcm(*(share.denominator for share in shares))
    body = [_protected(page.html(variant.text))]
    parts = [part for part in variant.parts if not part.is_essay]
    for part in parts:
        body += [_protected(page.part(part)), _protected(page.options(part))]
        if part.marked:
            body += _gaps(part, int(_share(part) * scale))
    return element(
        "question",
        element("name", element("text", f"{title}, variant {variant.number}")),
        _html("questiontext", "\n".join(filter(None, body)), page),
        _html("generalfeedback", _protected(solution.solution(variant, *parts)), solution),
        element("defaultgrade", written(_cloze_points(variant))),
        element("penalty", "0"),
        type="cloze",
    )


def _essay(title: str, variant: BankVariant, index: int) -> Element:
    page, solution, marker = (Fragments("@@PLUGINFILE@@/", tex=True) for _ in range(3))
    part = variant.parts[index]
    text = page.html(variant.text) + page.earlier(variant, index) + page.part(part)
    guidance = marker.html(for_marker(part.solution, part.sheet))
    return element(
        "question",
        element("name", element("text", f"{title}: {part.sheet.id}, variant {variant.number}")),
        _html("questiontext", _protected(text), page),
        _html("generalfeedback", _protected(solution.html(part.solution.answer)), solution),
        element("defaultgrade", written(part.sheet.points)),
        element("penalty", "0"),
        element("responseformat", "plain"),
        element("responserequired", "1"),
        element("responsefieldlines", "15"),
        element("attachments", "0"),
        element("attachmentsrequired", "0"),
        _html("graderinfo", _protected(guidance), marker),
        element("responsetemplate", element("text", ""), format="html"),
        type="essay",
    )


def _share(part: BankPart) -> Fraction:
    """The points of each of a part's gaps."""
    return Fraction(part.sheet.points).limit_denominator(1000) / (len(part.boxes) or 1)


def _gaps(part: BankPart, weight: int) -> Iterator[str]:
    if part.right:
        kind = "MULTIRESPONSE" if part.sheet.shape.several else "MULTICHOICE"
        letters = part.sheet.shape.labels
        options = "~".join(f"={letter}" if letter in part.right else letter for letter in letters)
        yield f"<div>{{{weight}:{kind}:{options}}}</div>"
    for box in part.boxes:
        label = f"{_protected(escape(box.label))}: " if box.label else ""
        yield f"<p>{label}{{{weight}:NUMERICAL:{'~'.join(map(_alternative, box.targets))}}}</p>"


def _alternative(target: Target) -> str:
    credit = "=" if target.credit == 1 else f"%{round(100 * target.credit)}%"
    message = _without_emoticons(escape(target.message)).translate(_GAP_SYNTAX)
    return f"{credit}{written(target.value)}:{written(target.margin)}{message and '#'}{message}"


def _protected(html: str) -> str:
    """HTML that Moodle shows as it is. Its MathJax filter escapes any tag between braces."""
    return _without_emoticons(html).translate(_BRACES)


def _without_emoticons(html: str) -> str:
    def marked(run: re.Match[str]) -> str:
        at_risk = run[1] and _EMOTICON_LIKE.search(run[1])
        return f'<span class="nolink">{run[1]}</span>' if at_risk else run[0]

    return _RUN.sub(marked, html)


def _html(tag: str, html: str, fragments: Fragments) -> Element:
    paths = {PurePosixPath("/", name): data for name, data in fragments.files.items()}
    files = (
        element(
            "file",
            base64.b64encode(data).decode(),
            name=path.name,
            path=str(path).removesuffix(path.name),
            encoding="base64",
        )
        for path, data in paths.items()
    )
    return element(tag, element("text", html), *files, format="html")
