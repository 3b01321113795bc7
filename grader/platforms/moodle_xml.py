"""A question bank as Moodle XML: a category an exercise, and a cloze question a variant."""

import base64
import math
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element

from grader.platforms.bank import Bank, BankPart, BankVariant, Platform
from grader.platforms.bank_html import Fragments
from grader.platforms.exported import Note
from grader.platforms.number_boxes import BoxLimits, Target, written
from grader.platforms.xml_tree import element, xml_text

MOODLE = Platform(
    name="Moodle",
    # Some versions widen every tolerance by 1e-14, and would take 0 for a small likelihood.
    limits=BoxLimits(places=12, digits=14),
    part_marks=True,
    entries_note="Moodle marks each entry on its own; the sheet gives marks only if all are right.",
)

# A brace could open a gap. Inside one, the others end a message, and entities are decoded once.
_BRACES = {ord(character): f"&#{ord(character)};" for character in "{}"}
_GAP_SYNTAX = {ord(character): f"&#{ord(character)};" for character in "{}#~\\&"}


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
    body = [page.html(variant.text).translate(_BRACES)]
    for part in variant.parts:
        body += [page.part(part).translate(_BRACES), page.options(part).translate(_BRACES)]
        if part.marked:
            body += _gaps(part, int(_share(part) * scale))
    return element(
        "question",
        element("name", element("text", f"{title}, variant {variant.number}")),
        _html("questiontext", "\n".join(filter(None, body)), page),
        _html("generalfeedback", solution.solution(variant), solution),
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
        label = f"{escape(box.label).translate(_BRACES)}: " if box.label else ""
        yield f"<p>{label}{{{weight}:NUMERICAL:{'~'.join(map(_alternative, box.targets))}}}</p>"


def _alternative(target: Target) -> str:
    credit = "=" if target.credit == 1 else f"%{round(100 * target.credit)}%"
    message = f"#{escape(target.message).translate(_GAP_SYNTAX)}" if target.message else ""
    return f"{credit}{written(target.value)}:{written(target.margin)}{message}"


def _html(tag: str, html: str, fragments: Fragments) -> Element:
    files = (
        element(
            "file", base64.b64encode(svg.encode()).decode(), name=name, path="/", encoding="base64"
        )
        for name, svg in fragments.images.items()
    )
    return element(tag, element("text", html), *files, format="html")
