"""Banks are read back by other people's readers, and marked as the platform would mark them."""

import base64
import html
import re
import zipfile
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import pytest
import qti2latex as qti
import yaml
from moodle_xml_parser.parser import parse_file

from grader.exercise.spec.library import library_names
from grader.platforms.banks.number_boxes import BoxLimits, Target, fitting_powers


def counts(text):
    return tuple(map(int, re.search(r"holds (\d+) red and (\d+) blue", text).groups()))


def power_asked(text):
    asked = re.search(r"multiply by 10\^(-?\d+)", text)
    return int(asked[1]) if asked else 0


def one_number(formula, more=""):
    part = f"parts:\n  p: {{prompt: P, answer: '{formula}'{more}}}\n  n: {{prompt: N, answer: n}}"
    return {"one": f"title: One\ndata:\n  n: ~ integers(1, 99)\ntext: n is {{{{ n }}}}.\n{part}\n"}


def moodle_questions(path):
    """Each question's text, and its gaps. The reader takes any pair of braces for a gap."""
    kinds = ("NUMERICAL", "MULTICHOICE", "MULTIRESPONSE")
    return [
        (question.text_pre_parse, [gap for gap in question.gaps if gap.sub_type in kinds])
        for question in parse_file(path)["cloze"]
    ]


def moodle_percent(gap, typed):
    for option in gap.options:
        value, margin = map(float, option.answer.split(":"))
        if abs(float(typed) - value) <= margin + 1e-14:
            return option.score
    return 0


def test_moodle_marks_each_variant_as_the_sheet_does(make_course):
    [path], _ = make_course().export("moodle", "--variants", 6)
    questions = moodle_questions(path)
    assert len({counts(text) for text, _ in questions}) == 6
    for text, (share, total, tiny, first, second, most, true_ones) in questions:
        red, blue = counts(text)
        key = red / (red + blue)
        typed = [f"{key:.3g}", key * 1.004, key * 1.006, 1 - key, 0]
        assert [moodle_percent(share, number) for number in typed] == [100, 100, 0, 25, 0]
        assert [moodle_percent(total, red + blue + off) for off in (0, 0.1)] == [100, 0]
        small = red * 0.5**80 * 10 ** power_asked(text)
        assert [moodle_percent(tiny, number) for number in (f"{small:.3g}", 0)] == [100, 0]
        assert (moodle_percent(first, red), moodle_percent(second, blue)) == (100, 100)
        options = re.findall(r"<li><p>(\w+)</p></li>", text)
        assert [option.score for option in most.options] == [
            100 * (o == "blue") for o in options[:3]
        ]
        assert [option.score for option in true_ones.options] == [100, 0, 100]
        weights = [gap.sub_grade for gap in (share, total, tiny, first, second, most, true_ones)]
        assert weights == [4, 2, 2, 1, 1, 2, 2]


def test_moodle_text_cannot_open_or_close_a_gap(make_course):
    [path], _ = make_course().export("moodle", "--variants", 1)
    category, question = ElementTree.parse(path).getroot()
    assert category.findtext("category/text") == "$course$/top/week1/beads"
    assert question.findtext("name/text") == "Beads <&> bags, variant 1"
    text = question.findtext("questiontext/text")
    assert text.count("{") == text.count("}") == 7
    message = re.search(r"%25%[^#]*#([^~}]*)", text)[1]
    assert html.unescape(html.unescape(message)) == r"Not <blue> {#1} ~ & \ red."


def test_moodle_plots_travel_with_the_question(make_course):
    [path], _ = make_course().export("moodle", "--variants", 1)
    text = ElementTree.parse(path).find("question/questiontext")
    [file] = text.findall("file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in text.findtext("text")
    assert ElementTree.fromstring(base64.b64decode(file.text)).tag.endswith("svg")


EMOTICONS = [
    *(":-)", ":)", ":-D", ";-)", ":-/", "V-.", ":-P", ":-p", "B-)", "^-)", "8-)", ":o)", ":-("),
    *(":(", "8-.", ":-I", ":-X", "8-o", "P-|", "8-[", "(grr)", "xx-P", "|-.", "}-]", "(h)"),
    *("(heart)", "(y)", "(n)", "(martin)", "( )"),
]


def spec(text, parts, **data):
    exercise = {"title": "One", "data": {"n": "~ integers(1, 99)", **data}, "text": text}
    return {"one": yaml.safe_dump(exercise | {"parts": parts}, sort_keys=False)}


def emoticons_shown(text):
    """The filter searches everything outside a `nolink` span, even the inside of a tag."""
    exposed = re.sub(r'(?s)<span class="nolink">.*?</span>', "\n", text)
    return [emoticon for emoticon in EMOTICONS if emoticon in exposed]


def test_moodle_finds_no_emoticon(make_course):
    faces = " and ".join(EMOTICONS)
    text = (
        f"{faces} $f(y) = P(A^-)$ [a link](https://example.org/f(y)) `g(n)`\n\n$$f(h) = 8$$\n\n"
        '{{ plot(points(x, x), x_label="count (n)", y_label="f(y)") }}\n\n'
        "| f(y) | n |\n| --- | --- |\n| 8-o | {{ n }} |"
    )
    parts = {f"p{index}": {"prompt": "As in (h).", "answer": "n"} for index in range(25)}
    parts["p0"] |= {"solution": faces, "mistakes": {"slip": {"answer": "-n", "message": faces}}}
    parts["pick"] = {"prompt": "Which?", "choices": [{"text": "(y)", "right": True}, {"text": "b"}]}
    course = make_course(spec(text, parts, x=[1, 2]), "errata: {one.p1: See (n).}")
    [path], _ = course.export("moodle", "--variants", 1)
    question = ElementTree.parse(path).find("question[@type='cloze']")
    page, feedback = (
        question.findtext(f"{tag}/text") for tag in ("questiontext", "generalfeedback")
    )
    message = html.unescape(re.search(r"%0%[^#]*#([^~}]*)", page)[1])
    for shown in (re.sub(r"{.*?}", "", page), feedback, message):
        assert emoticons_shown(shown) == []
        assert faces in "".join(ElementTree.fromstring(f"<div>{shown}</div>").itertext())
    assert '<span class="nolink">(h)</span>' in page
    assert re.findall(r"\\[(\[](.*?)\\[)\]]", page) == ["f(y) = P(A^-)", "f(h) = 8"]
    assert len(moodle_questions(path)[0][1]) == 26


def test_moodle_feedback_has_no_brace_for_mathjax_to_pair_across_tags(make_course):
    part = {"prompt": "P", "answer": "n", "solution": "An open { brace.\n\nThen $x^{2}$."}
    [path], _ = make_course(spec("{{ n }}", {"p": part})).export("moodle", "--variants", 1)
    feedback = ElementTree.parse(path).findtext("question/generalfeedback/text")
    assert "{" not in feedback
    assert r"\(x^{2}\)" in html.unescape(feedback)


def canvas_groups(path):
    """Each part's points and items."""
    with zipfile.ZipFile(path) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        listed = [file.get("href") for file in qti.findall_anyns(manifest, "file")]
        assert sorted(listed) == sorted(set(archive.namelist()) - {"imsmanifest.xml"})
        quiz = ElementTree.fromstring(archive.read(listed[0]))
    for source in re.findall(r'src="([^"]*)"', "".join(quiz.itertext())):
        assert source.removeprefix("%24IMS-CC-FILEBASE%24/") in listed
    root_section, *sections = qti.findall_anyns(quiz, "section")
    assert root_section.get("ident") == "root_section"
    groups = {section.get("title").split()[-1]: qti.get_group(section) for section in sections}
    assert {picked for picked, _, _ in groups.values()} == {1}
    return {part: (points, items) for part, (_, points, items) in groups.items()}


def canvas_accepts(item, typed):
    cut = Fraction(int(Fraction(str(typed)) * 10_000), 10_000)
    bounds = zip(qti.findall_anyns(item, "vargte"), qti.findall_anyns(item, "varlte"), strict=True)
    return any(Fraction(low.text) <= cut <= Fraction(high.text) for low, high in bounds)


def canvas_right_options(item):
    right = qti.get_correct_idents(item)
    return [re.sub("<.*?>", "", text) for ident, text in qti.get_choices(item) if ident in right]


def test_canvas_marks_each_variant_as_the_sheet_does(make_course):
    [path], _ = make_course().export("canvas", "--variants", 4)
    groups = canvas_groups(path)
    sizes = {part: (points, len(items)) for part, (points, items) in groups.items()}
    assert sizes == {"share": (2, 4)} | dict.fromkeys(
        ["total", "tiny", "both", "most", "true_ones"], (1, 4)
    )
    for share, total, tiny, both, most, true_ones in zip(
        *(i for _, i in groups.values()), strict=True
    ):
        red, blue = counts(qti.get_item_stem(share))
        key = red / (red + blue)
        typed = [f"{key:.3g}", key, key * 1.007, 1 - key]
        assert [canvas_accepts(share, number) for number in typed] == [True, True, False, False]
        assert [canvas_accepts(total, red + blue + off) for off in (0, 0.1)] == [True, False]
        small = red * 0.5**80 * 10 ** power_asked(qti.get_item_stem(tiny))
        assert [canvas_accepts(tiny, n) for n in (f"{small:.3g}", small, 0)] == [True, True, False]
        assert canvas_accepts(both, red if "entry 1" in qti.get_item_stem(both) else blue)
        assert canvas_right_options(most) == ["blue"]
        assert canvas_right_options(true_ones) == ["Red", "Blue"]
        kinds = [qti.get_qti_metadata(item)["question_type"] for item in (share, most, true_ones)]
        assert kinds == [
            "numerical_question",
            "multiple_choice_question",
            "multiple_answers_question",
        ]


def canvas_wording(path):
    """Each question's text and comment, by its title, checked to be well formed and to fit."""
    with zipfile.ZipFile(path) as archive:
        quiz = ElementTree.fromstring(archive.read(archive.namelist()[1]))
        plots = {name for name in archive.namelist() if name.endswith(".svg")}
    assert plots == set(re.findall(r"plots/[^.]*\.svg", "".join(quiz.itertext())))
    wording = {}
    for item in qti.findall_anyns(quiz, "item"):
        text, *_, comment = (node.text for node in qti.findall_anyns(item, "mattext"))
        for field, limit in ((text, 16_384), (comment, 5_120)):
            assert len(field.replace("\xa0", "&nbsp;")) <= limit
            ElementTree.fromstring(re.sub("<(img|br)([^>]*?)/?>", r"<\1\2/>", field))
        wording[item.get("title")] = text, comment
    return wording


def paragraphs(word, count):
    return "\n\n".join(f"{word} {index}: $x_{{{index}}}^2$ is **so**." for index in range(count))


def test_canvas_holds_the_whole_library_within_its_limits(make_course):
    [path], notes = make_course(dict.fromkeys(library_names())).export("canvas", "--variants", 1)
    assert len(canvas_wording(path)) > 100
    assert "omits" not in notes


@pytest.mark.parametrize(("count", "maths"), [(3, "<math"), (60, r"\(x_{59}^2\)")])
def test_canvas_writes_latex_where_mathml_is_too_long(make_course, count, maths):
    part = {"prompt": "P", "answer": "n", "solution": paragraphs("Step", count) + "\n\n$$y = 1$$"}
    course = make_course(spec(paragraphs("Fact", 3 * count) + " {{ n }}", {"p": part}))
    [path], notes = course.export("canvas", "--variants", 1)
    [(text, comment)] = canvas_wording(path).values()
    assert maths in text
    assert maths in comment
    assert ("<p>$$y = 1$$</p>" in comment) == (count == 60)
    assert "cut short" not in notes


def test_canvas_cuts_a_long_working_and_keeps_the_answer(make_course):
    working = paragraphs("Step", 300) + "\n\n{{ plot(points(x, x)) }}"
    parts = {"p": {"prompt": "P", "answer": "n + 7000", "solution": working}}
    course = make_course(spec("n is {{ n }}.", parts, x=[1, 2]))
    [path], notes = course.export("canvas", "--variants", 2)
    for text, comment in canvas_wording(path).values():
        kept, answer = comment.split("The rest is too long to show here.")
        steps = re.findall(r"Step (\d+)", kept)
        assert steps == [str(index) for index in range(len(steps))]
        assert len(comment) > 4_800
        assert str(int(re.search(r"n is (\d+)", text)[1]) + 7000) in answer
    assert notes.count("one.p: The worked solution is cut short") == 1


def test_canvas_cuts_the_models_steps_before_the_parts_own_working(make_course):
    coin = yaml.safe_load(library_names()["coin-mle"].read_text(encoding="utf-8"))
    coin["parts"] = {"p": {"ask": "estimate", "solution": paragraphs("Step", 80)}}
    course = make_course({"one": yaml.safe_dump(coin, sort_keys=False)})
    [path], notes = course.export("canvas", "--variants", 1)
    [(_, comment)] = canvas_wording(path).values()
    assert re.search("(?s)Write the likelihood.*The rest is too long.*Step 0.*Step 79", comment)
    assert "cut short" in notes


def long_table(rows):
    cells = "".join(f"| {row} | {7 * row} |\n" for row in range(rows))
    return spec(
        "{{ n }}\n\n| a | b |\n| --- | --- |\n" + cells, {"p": {"prompt": "P", "answer": "n"}}
    )


def test_canvas_keeps_every_row_of_a_long_table(make_course):
    [path], _ = make_course(long_table(400)).export("canvas", "--variants", 1)
    [(text, _)] = canvas_wording(path).values()
    rows = re.findall(r"<td>(\d+)</td><td>(\d+)</td>", text)
    assert rows == [(str(row), str(7 * row)) for row in range(400)]


def test_canvas_refuses_data_that_cannot_fit(make_course, tmp_path):
    result = make_course(long_table(600)).run("export", "canvas", "week1", "--out", "out", status=1)
    assert "one.p is too long for Canvas" in result.output
    assert not (tmp_path / "out").exists()


def test_canvas_omits_only_earlier_prompts_that_can_be_read_elsewhere(make_course):
    parts = {
        "own": {"prompt": "n is {{ n }}.\n\n" + paragraphs("Own", 70), "answer": "7*n"},
        "unmarked": {"prompt": paragraphs("Set", 70), "answer": ["n", 0], "kind": "set"},
        "first": {"prompt": paragraphs("First", 70), "answer": "2*n"},
        "second": {"prompt": paragraphs("Second", 70), "answer": "3*n"},
        "last": {"prompt": paragraphs("Last", 40), "answer": "4*n"},
    }
    [path], notes = make_course(spec("Text.", parts)).export("canvas", "--variants", 3)
    text, _ = canvas_wording(path)["One: last, variant 2"]
    assert re.findall(r"(\w+) 39:", text) == ["Own", "Set", "Second", "Last"]
    assert "(c)</strong> See its own question." in text
    assert "\none.last: To fit Canvas, it names some earlier parts" in notes


@pytest.mark.parametrize("key", ["2.56e-6", "0.0123", "-3.21e-9", "4.5e20", "0", "1.5e-600"])
def test_canvas_takes_a_key_of_any_size(make_course, key):
    [path], notes = make_course(one_number(f"{key} + 0*n")).export("canvas", "--variants", 1)
    [item] = canvas_groups(path)["p"][1]
    power = power_asked(qti.get_item_stem(item))
    assert canvas_accepts(item, Fraction(key) * Fraction(10) ** power)
    assert canvas_accepts(item, 0) == (key == "0")
    assert (f"one.p: Asked for times 10^{power}," in notes) == (key != "0")


@pytest.mark.parametrize(
    ("platform", "named"),
    [
        ("moodle", "beads.members: Shown, but NOT MARKED: Moodle cannot mark a set."),
        ("moodle", "beads.true_ones: On Moodle a partly right choice earns marks"),
        ("moodle", "out of 7 on Moodle, and out of 8 on the sheet"),
        ("moodle", "set its maximum mark to 7."),
        ("canvas", "beads.share: Named mistakes do not earn the sheet's part marks on Canvas."),
        ("canvas", "beads.both: A Canvas question takes one number"),
        ("canvas", "beads.tiny: Asked for times 10^"),
    ],
)
def test_every_difference_from_the_sheet_is_named(make_course, platform, named):
    assert named in make_course().export(platform, "--variants", 2)[1]


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
@pytest.mark.parametrize(
    ("formula", "more"), [("if(n > 50, inf, n)", ""), ("n + 1/3", ", tolerance: 0")]
)
def test_a_key_that_no_decimal_meets_is_not_marked(make_course, platform, formula, more):
    _, notes = make_course(one_number(formula, more)).export(platform)
    assert "one.p: Shown, but NOT MARKED" in notes


@pytest.mark.parametrize(
    ("answer", "credit", "named"),
    [("2*n", 0.5, False), ("2*n", 0.125, True), ("1e-400", 0.5, True)],
)
def test_part_marks_that_moodle_cannot_give_are_named(make_course, answer, credit, named):
    more = f", mistakes: {{slip: {{answer: {answer}, message: No., credit: {credit}}}}}"
    [path], notes = make_course(one_number("n/7", more)).export("moodle", "--variants", 1)
    [(_, [gap, _])] = moodle_questions(path)
    assert moodle_percent(gap, 0) == 0
    assert ("one.p: Named mistakes do not earn" in notes) == named


def test_formula_parts_and_lost_follow_through_are_named(make_course):
    _, notes = make_course({"coin-mle": None, "fish-slope": None}).export("moodle", "--variants", 2)
    assert re.search(r"coin-mle\.log_likelihood.*NOT MARKED: Moodle cannot mark a formula", notes)
    assert re.search(r"fish-slope\.sigma.*follows from a wrong or rounded earlier answer", notes)


def test_remedies_in_the_course_reach_the_bank(make_course):
    course = make_course(
        one_number("n/7", ", accept: [n/9]"), "drop: [one.n]\nerrata: {one.p: Divide.}"
    )
    [path], notes = course.export("moodle", "--variants", 1)
    [(text, [gap])] = moodle_questions(path)
    n = int(re.search(r"n is (\d+)", text)[1])
    assert [moodle_percent(gap, n / divisor) for divisor in (7, 9, 8)] == [100, 100, 0]
    assert "Divide." in text
    assert "one.n: Dropped" in notes


def test_a_set_with_nothing_to_mark_is_refused(make_course):
    course = make_course(one_number("n"), "drop: [one.n]\nfull_marks: [one.p]")
    result = course.run("export", "canvas", "week1", "--out", "out", status=1)
    assert "Canvas can mark nothing in week1" in result.output


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_a_bank_is_the_same_on_every_export(make_course, platform):
    course = make_course()
    first, second = (course.export(platform, "--variants", 2)[0][0].read_bytes() for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("variants", "powers"),
    [
        ([("0.5", "0.0025"), ("12", "0.06")], [0, 0]),
        ([("0.5", "0.0025"), ("2.56e-6", "1.28e-8")], [4, 4]),
        ([("0.5", "0.0025"), ("1e-30", "5e-33")], [10, 29]),
        ([("0.03125", "0")], [1]),
        ([("1.2345678901234", "1e-15")], None),
    ],
)
def test_variants_share_a_power_of_ten_where_they_can(variants, powers):
    targets = [[Target(Decimal(value), Decimal(margin))] for value, margin in variants]
    assert fitting_powers(targets, BoxLimits(places=4, digits=10)) == powers
