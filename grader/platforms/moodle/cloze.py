"""A question bank as Moodle XML: a category an exercise, and a cloze question a variant."""

import base64
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element

from grader.platforms.banks.bank import Bank, BankPart, BankVariant, Platform
from grader.platforms.banks.number_boxes import BoxLimits, Target, written
from grader.platforms.banks.wording import Fragments
from grader.platforms.banks.xml_tree import element, xml_text
from grader.platforms.exported import Note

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
        folders = (name.replace("/", "//") for name in (bank.set_name, exercise.name))
        path = element("text", "/".join(["$course$", "top", *folders]))
        quiz.append(element("question", element("category", path), type="category"))
        quiz.extend([_question(exercise.title, variant) for variant in exercise.variants])
    return xml_text(quiz)


def moodle_notes(bank: Bank) -> Iterator[Note]:
    """What the instructor has to set in the quiz, since a bank cannot."""
    for exercise in bank.exercises:
        marks = written(exercise.points)
        advice = f"Add one random question from this category, and set its maximum mark to {marks}."
        yield Note(exercise.name, advice)
    yield Note(
        bank.set_name,
        "The general feedback is the worked solution, and students share variants. In the quiz's "
        "review options, show it and the right answer only after the quiz has closed.",
    )


def _question(title: str, variant: BankVariant) -> Element:
    page, solution = (Fragments("@@PLUGINFILE@@/", tex=True) for _ in range(2))
    # Weights must be whole numbers. The quiz scales their sum to the question's maximum mark.
    shares = [_share(part) for part in variant.parts if part.marked]
    scale = math.lcm(*(share.denominator for share in shares))
    body = [_protected(page.html(variant.text))]
    for part in variant.parts:
        body += [_protected(page.part(part)), _protected(page.options(part))]
        if part.marked:
            body += _gaps(part, int(_share(part) * scale))
    return element(
        "question",
        element("name", element("text", f"{title}, variant {variant.number}")),
        _html("questiontext", "\n".join(filter(None, body)), page),
        _html("generalfeedback", _protected(solution.solution(variant)), solution),
        element("defaultgrade", written(variant.points)),
        element("penalty", "0"),
        type="cloze",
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
    files = (
        element(
            "file", base64.b64encode(svg.encode()).decode(), name=name, path="/", encoding="base64"
        )
        for name, svg in fragments.images.items()
    )
    return element(tag, element("text", html), *files, format="html")
