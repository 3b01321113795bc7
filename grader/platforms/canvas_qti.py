"""A question bank as a Canvas quiz in QTI 1.2: a group a part, which picks one variant of it."""

import hashlib
from collections.abc import Iterator, Sequence
from html import escape
from xml.etree.ElementTree import Element

from grader.document.passage import literal
from grader.platforms.archives import zip_bytes
from grader.platforms.bank import Bank, BankExercise, BankPart, BankVariant, Box, Platform
from grader.platforms.bank_html import Fragments
from grader.platforms.exported import Note
from grader.platforms.number_boxes import BoxLimits, Target, written
from grader.platforms.xml_tree import element, xml_text

CANVAS = Platform(
    name="Canvas",
    limits=BoxLimits(places=4, digits=10),
    part_marks=False,
    entries_note="A Canvas question takes one number, so one entry carries all the marks.",
)

_RESPONSE = "response1"
_PLOTS = "plots/"
_LEARNING_RESOURCE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def canvas_qti(bank: Bank) -> bytes:
    # Canvas overwrites a quiz that it has imported under the same identifier.
    name = "quiz_" + hashlib.sha256(f"{bank.course}\n{bank.set_name}".encode()).hexdigest()[:24]
    fragments = Fragments(f"%24IMS-CC-FILEBASE%24/{_PLOTS}", tex=False)
    groups = [
        _group(f"{name}_{number}_{index}", exercise, index, fragments)
        for number, exercise in enumerate(bank.exercises)
        for index, part in enumerate(exercise.variants[0].parts)
        if part.marked
    ]
    root_section = element("section", *groups, ident="root_section")
    assessment = element("assessment", root_section, ident=name, title=bank.set_name)
    quiz = element(
        "questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
    )
    plots = {_PLOTS + file: svg for file, svg in fragments.images.items()}
    return zip_bytes(
        [
            ("imsmanifest.xml", xml_text(_manifest(name, list(plots)))),
            (f"{name}/{name}.xml", xml_text(quiz)),
            (f"{name}/assessment_meta.xml", xml_text(_settings(name, bank))),
            *plots.items(),
        ]
    )


def canvas_notes(bank: Bank) -> Iterator[Note]:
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


def _group(ident: str, exercise: BankExercise, index: int, fragments: Fragments) -> Element:
    first = exercise.variants[0].parts[index]
    title = f"{exercise.title}: {first.sheet.id}"
    selection = element(
        "selection",
        element("selection_number", "1"),
        element("selection_extension", element("points_per_item", written(first.sheet.points))),
    )
    group = element("section", element("selection_ordering", selection), ident=ident, title=title)
    for variant in exercise.variants:
        item = _item(f"{ident}_{variant.number}", variant, variant.parts[index], fragments)
        item.set("title", f"{group.get('title')}, variant {variant.number}")
        group.append(item)
    return group


def _item(ident: str, variant: BankVariant, part: BankPart, fragments: Fragments) -> Element:
    text = fragments.html(variant.text) + _earlier_parts(variant, part, fragments)
    text += fragments.part(part)
    if part.right:
        several = part.sheet.shape.several
        kind = "multiple_answers_question" if several else "multiple_choice_question"
        response, conditions = _choice(ident, part, fragments)
    else:
        kind = "numerical_question"
        box = part.boxes[variant.number % len(part.boxes)]
        text += f"<p>Give only the number for: <strong>{escape(box.label)}</strong></p>" * bool(
            box.label
        )
        response, conditions = _number(box)
    fields = {"question_type": kind, "points_possible": written(part.sheet.points)}
    metadata = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in fields.items()
    )
    solution = element("flow_mat", _material(fragments.solution(variant, part)))
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *metadata)),
        element("presentation", _material(text), response),
        _processing(conditions),
        element("itemfeedback", solution, ident="general_fb"),
        ident=ident,
    )


def _earlier_parts(variant: BankVariant, part: BankPart, fragments: Fragments) -> str:
    """A prompt may lean on those before it, which are other questions here."""
    prompts = "".join(
        f"<p><strong>({earlier.letter})</strong></p>{fragments.prompt(earlier)}"
        for earlier in variant.parts[: variant.parts.index(part)]
    )
    return (
        prompts and f"<details><summary>Earlier parts, for reference</summary>{prompts}</details>"
    )


def _number(box: Box) -> tuple[Element, list[Element]]:
    field = element("render_fib", element("response_label", ident="answer1"), fibtype="Decimal")
    response = element("response_str", field, ident=_RESPONSE, rcardinality="Single")
    return response, [_range(target) for target in box.targets]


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
