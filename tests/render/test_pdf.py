import io
from dataclasses import replace

import pytest
from pypdf import PdfReader

from grader.document.passage import DataTable, Passage, literal, slot
from grader.document.results import PartSolution, WorkedSolution
from grader.document.sheet import Sheet
from grader.render.documents import Cover, KeyPaper, Paper, SolvedExercise
from grader.render.pdf import PdfWriter
from tests.document.test_text_maths import LEGIBLE
from tests.render import samples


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
        "Variant 1 1(b) slope 11.5 g/cm 1 mark Variant 2 1(b) slope 12.5 g/cm 1 mark"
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


def test_a_page_never_ends_inside_a_short_table_or_after_a_lead_in(writer):
    table = DataTable(("face",), (("first",), *[("1",)] * 6, ("last",)))
    texts = (
        Passage(
            "Filler.\n\n" * lines + f"Divide: $$\\frac{{77}}{{2}}$$ Counts: {slot(0)}", (table,)
        )
        for lines in range(24, 38)
    )
    papers = [Paper(samples.COVER, (Sheet("long", "Long", text, ()),)) for text in texts]
    pages = pages_of(writer.sheets(papers))
    assert len(pages) > len(papers)
    for page in pages:
        assert ("Divide" in page) == ("77" in page)
        assert ("Counts" in page) == ("first" in page) == ("last" in page)


def test_a_key_has_minus_signs_but_for_code_and_exponents(writer):
    parts = (PartSolution("slope", Passage("-1.5, 2e-5, add-1, `-3`")),)
    key = KeyPaper(samples.COVER, (SolvedExercise(samples.sheet(), WorkedSolution((), parts)),))
    for pdf in (writer.keys([key]), writer.answers([key])):
        assert "−1.5,2e-5,add-1,-3" in squeezed(*pages_of(pdf))


def test_paper_asks_for_writing_and_not_typing(writer):
    sheet = samples.sheet()
    guide = Passage("Type a number; mind the Type 1 error.")
    parts = tuple(replace(part, guide=guide) for part in sheet.parts if part.id == "slope")
    pdf = writer.sheets([Paper(samples.COVER, (replace(sheet, parts=parts),))])
    assert squeezed("Write a number; mind the Type 1 error.") in squeezed(*pages_of(pdf))
