"""A question bank as a Canvas quiz in QTI 1.2: a group a part, which picks one variant of it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate
from xml.etree.ElementTree import Element

from grader.course.config.adjustments import column
from grader.document.passage import literal
from grader.errors import GraderError
from grader.platforms.archives import zip_bytes
from grader.platforms.banks.bank import Bank, BankBox, BankExercise, BankPart, BankVariant, Platform
from grader.platforms.banks.number_boxes import BoxLimits, Target, written
from grader.platforms.banks.wording import Fragments, answer_heading, blocks
from grader.platforms.banks.xml_tree import element, xml_text
from grader.platforms.exported import Export, Note

CANVAS = Platform(
    name="Canvas",
    limits=BoxLimits(places=4, digits=10),
    part_marks=False,
    entries_note="A Canvas question takes one number, so one entry carries all the marks.",
)

TEXT_LIMIT = 16 * 1024  # characters; Canvas replaces a longer question with an apology
COMMENT_LIMIT = 5 * 1024  # with a longer comment, the question cannot be edited

# The limits apply once Canvas has rewritten the HTML. This allows for what it adds to each piece.
_GROWTH = {"<img ": 300, "<a ": 100, "/>": 8, "style=": 6, "\xa0": 5, "\n": 1}
_CELL_STYLE = re.compile(r'(<t[dh]\b[^>]*?) style="[^"]*"')
_CUT = "<p><em>The rest is too long to show here.</em></p>"

_RESPONSE = "response1"
_PLOTS = "plots/"
_FILES = "%24IMS-CC-FILEBASE%24/"
_LEARNING_RESOURCE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def canvas_export(bank: Bank) -> Export:
    wording = _LimitedWording()
    file = (f"{bank.set_name}-canvas-qti.zip", _archive(bank, wording))
    return Export([file], [*bank.notes, *wording.notes(), *_quiz_notes(bank)])


class _LimitedWording:
    """Questions and comments within Canvas's limits, and what had to be left out of them.

    MathML needs no script, so it is preferred. LaTeX is a quarter of its length.
    """

    def __init__(self) -> None:
        self.mathml, self.tex = (Fragments(_FILES + _PLOTS, tex=tex) for tex in (False, True))
        self._left_out: dict[str, dict[str, None]] = {}  # by what is said, the parts in order

    def notes(self) -> list[Note]:
        return [Note(", ".join(parts), text) for text, parts in self._left_out.items()]

    def question(
        self, name: str, variant: BankVariant, index: int, common: Sequence[BankPart]
    ) -> str:
        """`common` are the earlier parts whose prompts can be read in their own questions."""
        if _spare(text := _question(variant, index, self.mathml), TEXT_LIMIT) >= 0:
            return text
        for count in range(len(common) + 1):
            elsewhere = [part.letter for part in common[:count]]
            text = _compact(_question(variant, index, self.tex, elsewhere))
            if _spare(text, TEXT_LIMIT) < 0:
                continue
            if elsewhere:
                self._note(name, "To fit Canvas, it names some earlier parts and omits their text.")
            return text
        raise GraderError(
            f"{name} is too long for Canvas: with its data, variant {variant.number} takes "
            f"{-_spare(text, TEXT_LIMIT):,} characters more than the {TEXT_LIMIT:,} allowed.",
            "Shorten the exercise's text or data, or take the exercise out of the set.",
        )

    def comment(self, name: str, variant: BankVariant, part: BankPart) -> str:
        if _spare(whole := self.mathml.solution(variant, part), COMMENT_LIMIT) >= 0:
            return whole
        if _spare(whole := _compact(self.tex.solution(variant, part)), COMMENT_LIMIT) >= 0:
            return whole
        self._note(
            name,
            f"The worked solution is cut short, since a Canvas comment holds {COMMENT_LIMIT:,} "
            "characters. The answer has first claim, then the part's working, then the model's.",
        )
        heading = answer_heading(part)
        answer = blocks(_compact(self.tex.html(part.solution.answer)))
        working = blocks(_compact(self.tex.working(part)))
        steps = [_compact(step) for step in self.tex.steps(variant)]
        kept: list[str] = []
        for pieces in (answer, working, steps):
            # Each of the three may yet end in a line that says it was cut.
            taken = heading + "".join(kept) + _CUT * (3 - len(kept))
            kept.append(_start(pieces, _spare(taken, COMMENT_LIMIT)))
        return kept[2] + heading + kept[1] + kept[0]

    def _note(self, name: str, text: str) -> None:
        self._left_out.setdefault(text, {})[name] = None


def _length(html: str) -> int:
    """The length once Canvas has rewritten it."""
    return len(html) + sum(html.count(piece) * added for piece, added in _GROWTH.items())


def _spare(html: str, limit: int) -> int:
    """How many more characters a field with this in it can take."""
    return limit - _length(f"<div>{html}</div>")


def _compact(html: str) -> str:
    """HTML with LaTeX in it, with plain table cells and the delimiters that Canvas looks for."""
    plain = _CELL_STYLE.sub(r"\1", html).replace("<table ", '<table cellpadding="4" ')
    return plain.replace(r"<p>\[", "<p>$$").replace(r"\]</p>", "$$</p>")


def _start(pieces: Sequence[str], room: int) -> str:
    """As many whole pieces as fit, and then a line to say so if that is not all."""
    kept = sum(length <= room for length in accumulate(map(_length, pieces)))
    return "".join(pieces[:kept]) + _CUT * (kept < len(pieces))


def _archive(bank: Bank, wording: _LimitedWording) -> bytes:
    # Canvas overwrites a quiz that it has imported under the same identifier.
    name = "quiz_" + hashlib.sha256(f"{bank.course}\n{bank.set_name}".encode()).hexdigest()[:24]
    groups = [
        _group(f"{name}_{number}_{index}", exercise, index, wording)
        for number, exercise in enumerate(bank.exercises)
        for index, part in enumerate(exercise.variants[0].parts)
        if part.marked
    ]
    root_section = element("section", *groups, ident="root_section")
    assessment = element("assessment", root_section, ident=name, title=bank.set_name)
    quiz = element(
        "questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
    )
    # MathML is always tried first, so it has met every plot, including those that were cut.
    shown = set(re.findall(r'<(?:img src|a href)="([^"]*)"', "".join(quiz.itertext())))
    drawn = {_PLOTS + file: data for file, data in wording.mathml.files.items()}
    plots = {path: data for path, data in drawn.items() if _FILES + path in shown}
    return zip_bytes(
        [
            ("imsmanifest.xml", xml_text(_manifest(name, list(plots)))),
            (f"{name}/{name}.xml", xml_text(quiz)),
            (f"{name}/assessment_meta.xml", xml_text(_settings(name, bank))),
            *plots.items(),
        ]
    )


def _quiz_notes(bank: Bank) -> Iterator[Note]:
    for exercise in bank.exercises:
        for part in (part for part in exercise.variants[0].parts if part.solution.rubric):
            text = "A Canvas question has no place for a rubric: `grader preview` shows it."
            yield Note(column(exercise.name, part.sheet.id), text)
    yield Note(
        bank.set_name,
        "Canvas picks a variant for each question separately, so each part repeats the exercise's "
        "text with data of its own.",
    )
    yield Note(
        bank.set_name,
        "The comments hold the worked solutions, so the quiz hides responses from students. "
        "Let them see their responses once it has closed.",
    )


def _manifest(name: str, plots: Sequence[str]) -> Element:
    def resource(identifier: str, kind: str, path: str, *links: Element) -> Element:
        file = element("file", href=path)
        return element("resource", file, *links, identifier=identifier, type=kind, href=path)

    settings = f"{name}_settings"
    link = element("dependency", identifierref=settings)
    resources = element(
        "resources",
        resource(name, "imsqti_xmlv1p2", f"{name}/{name}.xml", link),
        resource(settings, _LEARNING_RESOURCE, f"{name}/assessment_meta.xml"),
        *(resource(f"{name}_plot{n}", "webcontent", path) for n, path in enumerate(plots)),
    )
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        resources,
        identifier=f"{name}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(name: str, bank: Bank) -> Element:
    fields = {
        "title": bank.set_name,
        "description": f"<p>{escape(bank.course)}. Each question has data of its own.</p>",
        "shuffle_answers": "false",
        "hide_results": "always",
        "quiz_type": "assignment",
        "points_possible": written(bank.points),
        "show_correct_answers": "false",
        "allowed_attempts": "1",
        "available": "false",
    }
    return element(
        "quiz",
        *(element(tag, text) for tag, text in fields.items()),
        identifier=name,
        xmlns="http://canvas.instructure.com/xsd/cccv1p0",
    )


def _group(ident: str, exercise: BankExercise, index: int, wording: _LimitedWording) -> Element:
    first = exercise.variants[0].parts[index]
    title = f"{exercise.title}: {first.sheet.id}"
    selection = element(
        "selection",
        element("selection_number", "1"),
        element("selection_extension", element("points_per_item", written(first.sheet.points))),
    )
    group = element("section", element("selection_ordering", selection), ident=ident, title=title)
    name, common = column(exercise.name, first.sheet.id), _common_parts(exercise, index)
    for variant in exercise.variants:
        part = variant.parts[index]
        text = wording.question(name, variant, index, common)
        comment = wording.comment(name, variant, part)
        item = _item(f"{ident}_{variant.number}", variant, part, text, comment, wording.mathml)
        item.set("title", f"{group.get('title')}, variant {variant.number}")
        group.append(item)
    return group


def _common_parts(exercise: BankExercise, index: int) -> list[BankPart]:
    """The earlier parts that are questions too, and whose prompts hold no variant's own data."""
    return [
        part
        for at, part in enumerate(exercise.variants[0].parts[:index])
        if part.marked
        and all(other.parts[at].sheet.prompt == part.sheet.prompt for other in exercise.variants)
    ]


def _item(
    ident: str, variant: BankVariant, part: BankPart, text: str, comment: str, fragments: Fragments
) -> Element:
    if part.is_essay:
        kind = "essay_question"
        response, conditions = _typed(), list[Element]()
    elif part.right:
        several = part.sheet.shape.several
        kind = "multiple_answers_question" if several else "multiple_choice_question"
        response, conditions = _choice(ident, part, fragments)
    else:
        kind = "numerical_question"
        response, conditions = _number(_box(variant, part))
    fields = {"question_type": kind, "points_possible": written(part.sheet.points)}
    metadata = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in fields.items()
    )
    solution = element("flow_mat", _material(comment))
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *metadata)),
        element("presentation", _material(text), response),
        _processing(conditions),
        element("itemfeedback", solution, ident="general_fb"),
        ident=ident,
    )


def _question(
    variant: BankVariant, index: int, fragments: Fragments, elsewhere: Sequence[str] = ()
) -> str:
    part = variant.parts[index]
    text = fragments.html(variant.text) + fragments.earlier(variant, index, elsewhere)
    text += fragments.part(part)
    if part.boxes and (entry := _box(variant, part).label):
        text += f"<p>Give only the number for: <strong>{escape(entry)}</strong></p>"
    return text


def _box(variant: BankVariant, part: BankPart) -> BankBox:
    return part.boxes[variant.number % len(part.boxes)]


def _number(box: BankBox) -> tuple[Element, list[Element]]:
    return _typed(fibtype="Decimal"), [_range(target) for target in box.targets]


def _typed(**form: str) -> Element:
    field = element("render_fib", element("response_label", ident="answer1"), **form)
    return element("response_str", field, ident=_RESPONSE, rcardinality="Single")


def _range(target: Target) -> Element:
    return element(
        "conditionvar",
        element("vargte", written(target.value - target.margin), respident=_RESPONSE),
        element("varlte", written(target.value + target.margin), respident=_RESPONSE),
    )


def _choice(ident: str, part: BankPart, fragments: Fragments) -> tuple[Element, list[Element]]:
    shape = part.sheet.shape
    options = part.sheet.options or map(literal, shape.labels)
    labels = (
        element("response_label", _material(fragments.html(option)), ident=f"{ident}_{letter}")
        for letter, option in zip(shape.labels, options, strict=True)
    )
    response = element(
        "response_lid",
        element("render_choice", *labels),
        ident=_RESPONSE,
        rcardinality="Multiple" if shape.several else "Single",
    )
    chosen = {
        key: element("varequal", f"{ident}_{key}", respident=_RESPONSE) for key in shape.labels
    }
    if not shape.several:
        return response, [element("conditionvar", chosen[part.right[0]])]
    tests = (test if key in part.right else element("not", test) for key, test in chosen.items())
    return response, [element("conditionvar", element("and", *tests))]


def _processing(conditions: Sequence[Element]) -> Element:
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    comment = element("displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    always = element("conditionvar", element("other"))
    processing = element(
        "resprocessing",
        element("outcomes", score),
        element("respcondition", always, comment, **{"continue": "Yes"}),
    )
    for condition in conditions:
        full = element("setvar", "100", action="Set", varname="SCORE")
        processing.append(element("respcondition", condition, full, **{"continue": "No"}))
    return processing


def _material(html: str) -> Element:
    return element("material", element("mattext", f"<div>{html}</div>", texttype="text/html"))
