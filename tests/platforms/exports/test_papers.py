import re
from fractions import Fraction
from pathlib import Path

from pypdf import PdfReader


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def bags(text):
    return re.findall(r"holds (\d+) red and (\d+) blue", text)


def test_each_student_gets_their_issued_data_and_the_keys_are_apart(make_course):
    course = make_course().issue()
    files, _ = course.export("pdf")
    names = [*(f"week1-sheets/{id}.pdf" for id in ("00417", "s2", "s3")), "week1-keys.pdf"]
    assert files == [Path("out", name) for name in names]
    sheet, keys = text_of(files[0]), text_of(files[-1])
    [(red, blue)] = bags(sheet)
    assert bags(Path("handouts/week1/00417/sheet.html").read_text(encoding="utf-8")) == [
        (red, blue)
    ]
    share = str(Fraction(int(red), int(red) + int(blue)))
    assert "Zoë Sample" in sheet
    assert (share in sheet, share in keys) == (False, True)


def test_numbered_variants_need_no_issue_and_are_the_same_in_one_file(make_course):
    course = make_course()
    *singly, _ = course.export("pdf", "--variants", 3)[0]
    together, keys = course.export("pdf", "--variants", 3, "--one-file", "--worked")[0]
    assert [path.name for path in singly] == ["variant-1.pdf", "variant-2.pdf", "variant-3.pdf"]
    data = [bag for path in singly for bag in bags(text_of(path))]
    assert len(set(data)) == 3
    assert bags(text_of(together)) == data
    assert bags(text_of(keys)) == data


def test_a_late_joiner_without_a_sheet_is_named(make_course):
    course = make_course().issue()
    with Path("roster.csv").open("a", encoding="utf-8") as roster:
        roster.write("s4,Fourth Sample,fourth@example.org\n")
    files, notes = course.export("pdf", "--one-file")
    assert len(bags(text_of(files[0]))) == 3
    assert "s4: No sheet has been issued" in notes


def test_a_large_class_is_split_into_volumes(make_course, monkeypatch):
    monkeypatch.setattr("grader.platforms.papers.PAPERS_A_FILE", 2)
    files, _ = make_course().issue().export("pdf", "--one-file")
    names = ["week1-sheets", "week1-keys", "week1-sheets-2", "week1-keys-2"]
    assert [path.stem for path in files] == names
    assert [len(bags(text_of(path))) for path in files[::2]] == [2, 1]
    assert "Third Sample" in text_of(files[-1])
