"""PDF, LaTeX, fragments for question banks, and plots."""

import io
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from grader.document.passage import DataTable, Passage, Plot, Series, literal, slot
from grader.document.results import PartSolution, WorkedSolution
from grader.document.sheet import Sheet
from grader.render.documents import Cover, KeyPaper, Paper, SolvedExercise, marks, part_letter
from grader.render.html import html_fragment
from grader.render.latex import solution_latex
from grader.render.pdf import PdfWriter
from grader.render.plots.axes import shared_axes
from tests.render import samples
from tests.render.test_formulas import LEGIBLE

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def writer():
    return PdfWriter()


def pages_of(pdf):
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def squeezed(*texts):
    return "".join("".join(texts).split())


def test_a_sheet_has_its_owner_and_data_and_no_key(writer):
    text = squeezed(*pages_of(writer.sheets([samples.paper()])))
    assert squeezed("Sample Student (007)") in text
    assert all(squeezed(*row) in text for row in samples.TABLE.rows)
    assert "11.987" not in text


def test_the_same_sheet_is_the_same_file(writer):
    assert writer.sheets([samples.paper()]) == PdfWriter().sheets([samples.paper()])


def test_variants_in_one_file_each_start_a_page_with_a_line_for_a_name(writer):
    papers = [samples.paper(cover=Cover("Course", "exam", f"Variant {n}")) for n in (1, 2)]
    pages = pages_of(writer.sheets(papers))
    half = len(pages) // 2
    assert all("Variant 1" in page and "Variant 2" not in page for page in pages[:half])
    assert "Name" in pages[half]
    assert squeezed(pages[half]).endswith("Variant21")


def test_text_stays_text_in_a_pdf(writer):
    word = samples.MARKUP
    paper = Paper(Cover(word, word, word, word, word, (word,)), (samples.sheet(word=word),))
    assert squeezed(*pages_of(writer.sheets([paper]))).count(squeezed(word)) >= 10


def test_keys_give_shared_answers_once_and_each_papers_own(writer):
    def key(variant, slope):
        parts = (PartSolution("slope", literal(slope)), *samples.solution().parts[2:])
        solved = SolvedExercise(samples.sheet(), WorkedSolution((), parts))
        return KeyPaper(Cover("Course", "exam", variant), (solved,))

    [page] = pages_of(writer.answers([key("Variant 1", "11.5"), key("Variant 2", "12.5")]))
    expected = (
        "The same on every paper 1(c) one B 1 mark 1(d) several A, B, C 0.5 marks"
        "Variant 1 1(b) slope 11.5 1 mark Variant 2 1(b) slope 12.5 1 mark"
    )
    assert squeezed(expected) in squeezed(page)


def test_a_worked_key_has_each_parts_working_and_the_steps(writer):
    keys = [KeyPaper(samples.COVER, (SolvedExercise(samples.sheet(), samples.solution()),))]
    worked = squeezed(*pages_of(writer.keys(keys)))
    assert squeezed("Work it out. 1 mark trout Answer 11.987") in worked
    assert squeezed("Solve for trout") in worked


def test_every_kind_of_formula_and_block_can_be_set(writer):
    formulas = "\n\n".join(f"${tex}$ $${tex}$$" for tex, _ in LEGIBLE)
    blocks = "- a\n  1. b\n\n> c\n\n```\nd\n```\n\n[e](https://example.org)\n\n| f |\n|-|\n| end |"
    sheet = Sheet("all", "All", Passage(f"{formulas}\n\n{blocks}"), ())
    pages = pages_of(writer.sheets([Paper(samples.COVER, (sheet,))]))
    assert "end" in pages[-1]
    # Typst prints the code of anything that it takes for a value.
    assert not set("".join(pages)) & set('#"\\')


def test_nothing_runs_off_the_page(writer):
    tosses, sum_of_terms = "HT" * 100, "+".join(f"x_{{{i}}}" for i in range(40))
    wide = DataTable(tuple(f"column {i}" for i in range(16)), (("1234567.89",) * 16,))
    text = Passage(f"{slot(0)} $$\\frac{{{sum_of_terms}}}{{2}}$$ {slot(1)}", (tosses, wide))
    pdf = writer.sheets([Paper(samples.COVER, (Sheet("wide", "Wide", text, ()),))])
    [page] = PdfReader(io.BytesIO(pdf)).pages
    starts = []
    lines = page.extract_text(
        visitor_text=lambda _, matrix, *rest: starts.append(matrix[4])
    ).splitlines()
    assert max(starts) < page.mediabox.width
    assert tosses in squeezed(*lines).replace("\u200b", "")
    assert max(line.count("H") for line in lines) < 40
    assert max(line.count("1234567.89") for line in lines) <= 7


def test_latex_document():
    sheet = samples.sheet()
    document = solution_latex(r"50% of \input{x}", samples.solution(), sheet.text, sheet.parts)
    assert "Work it out.\n\ntrout\n\n\\textbf{Answer:} 11.987" in document
    assert r"\section*{50\% of \textbackslash{}input\{x\}}" in document
    assert r"You caught \(N = 24\) \emph{trout}." in document
    assert r"{}20 & 255 \\" in document
    assert document.count(r"\begin{axis}") == 2
    assert document.endswith("\\end{document}\n")


def test_a_fragment_is_well_formed_and_hands_over_its_plots():
    pictures = []

    def image(svg):
        pictures.append(ElementTree.fromstring(svg))
        return "a&b.svg"

    fragment = html_fragment(samples.sheet(word=samples.MARKUP).text, image)
    root = ElementTree.fromstring(f"<div>{fragment}</div>")
    assert root.find("p/em").text == samples.MARKUP
    assert root.find("p/img").attrib == {"src": "a&b.svg", "alt": samples.PLOT.description}
    assert len(root.findall(".//{http://www.w3.org/1998/Math/MathML}math")) == 2
    assert len(pictures[0].findall(f".//{SVG}circle")) == len(samples.LENGTHS)


def test_a_fragment_for_mathjax_keeps_values_out_of_its_reach():
    passage = Passage(f"$x < {slot(0)}^2$ {slot(1)}", ("-3", r"\(a\)"))
    assert html_fragment(passage, str, tex=True) == (
        "<p>\\(x &lt; {\\left(-3\\right)}^2\\) \\\u2060(a\\\u2060)</p>"
    )


def test_points_are_drawn_where_the_ticks_say():
    plot = Plot((Series("points", (10, 20, 30), (200, 100, 300)),), "x", "y", "Three points.")
    pictures = []
    html_fragment(literal(plot), lambda svg: pictures.append(ElementTree.fromstring(svg)) or "")
    ticks = {text.text: text.attrib for text in pictures[0].iter(f"{SVG}text")}
    point = pictures[0].findall(f".//{SVG}circle")[1].attrib
    assert point["cx"] == ticks["20"]["x"]
    assert float(point["cy"]) == pytest.approx(float(ticks["100"]["y"]), abs=5)


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ((0, 1.0001), "0 0.2 0.4 0.6 0.8 1.0"),
        ((0, 2), "0 1 2"),
        ((-13.5, 27), "−10 0 10 20"),
        ((0, 4.1e-25), "0 1e−25 2e−25 3e−25 4e−25"),
        ((1000.01, 1000.05), "1000.01 1000.02 1000.03 1000.04 1000.05"),
        ((4, 4), "2 3 4 5 6"),
    ],
)
def test_ticks(values, labels):
    [(_, y_axis)] = shared_axes([Plot((Series("points", (0, 1), values),), "", "", "")])
    assert [label for _, label in y_axis.ticks] == labels.split()


def test_marks_and_letters():
    assert list(map(marks, (0, 10, 0.5, 4 / 3, 100.0))) == ["0", "10", "0.5", "1.33", "100"]
    assert list(map(part_letter, (0, 25, 26, 27, 702))) == ["a", "z", "aa", "ab", "aaa"]
