"""A small term from roster to final grades, with two markers on two clones."""

import csv
import io
import re
from pathlib import Path

from tests.platforms.repositories.repositories import git

LAB = """\
title: A lab
data:
  age: ~ integers(18, 70, size=30)
files: {survey.csv: [age]}
text: |
  ![A box](box.svg)

  The file holds a sample of ages.
parts:
  total: {prompt: Add the ages up., answer: sum(age_i)}
  why: {prompt: Why is a mean useful?, kind: written, points: 3, rubric: Mentions the centre.}
"""
BOX = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>'
DOUBLE = """\
title: Double
data: {a: "~ integers(1000, 9999)"}
text: Let a = {{ a }}.
parts: {double: {prompt: Double it., answer: 2*a}}
"""
SETTINGS = """\
title: Sample course
seed: term
sets:
  lab:
    exercises: [lab]
    due: 2030-01-10 12:00 UTC
    sections: {B: 2030-01-12 12:00 UTC}
    late: {1 day: 50%}
  quiz:
    exercises: [sums]
    excused: [b2]
  exam:
    opens: 2030-02-01 09:00 UTC
    due: 2030-02-01 11:00 UTC
    exercises: [{pick: 1, from: [sums, double]}]
term: {weights: {lab: 1, quiz: 1, exam: 2}, drop_lowest: 1, never_drop: [exam]}
"""
STUDENTS = ("a1", "a2", "b1", "b2")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def commit():
    git(".", "add", "--all")
    git(".", "commit", "-m", "Course")


def work_the_sheet(course, name, student, folder, **typed):
    """Answer from what was mailed, and hand the whole folder back."""
    mailed = {
        Path(p).name: data.decode() for p, data in course.files(f"../{name}/{student}").items()
    }
    if "survey.csv" in mailed:
        assert 'alt="A box"' in mailed["sheet.html"]
        typed["total"] = sum(int(row["age"]) for row in rows_of(mailed["survey.csv"]))
    else:
        a, b = (int(n) for n in [*re.findall(r"[ab] = (\d+)", mailed["handout.json"]), 0][:2])
        typed = {"sum": a + b, "product": a * b, "double": 2 * a} | typed
    for part, answer in typed.items():
        line = f'{part} = """\n{answer}\n"""' if part == "why" else f"{part} = {answer}"
        mailed["answers.txt"] = re.sub(
            rf'(?m)^{part} = (?:"""\s*"""|.*)', line, mailed["answers.txt"]
        )
    for file, text in mailed.items():
        course.write(f"{folder}/{student}/{file}", text)


def mark(course, section, scores):
    course.run("review", "lab", "--out", "../review.csv", "--section", section)
    rows = rows_of(course.read("../review.csv"))
    assert {row["rubric"] for row in rows} == {"Mentions the centre."}
    with Path("../review.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"score": scores.get(row["student"], "")} for row in rows[::-1])
    course.run("review", "lab", "--in", "../review.csv")
    Path("../review.csv").unlink()
    commit()


def test_a_term(course, time_machine, monkeypatch):
    time_machine.move_to("2030-01-01T00:00Z")
    course.write("course.yaml", SETTINGS)
    course.write("roster.csv", "id,section\n" + "".join(f"{s},{s[0].upper()}\n" for s in STUDENTS))
    for name, text in (("lab.yaml", LAB), ("box.svg", BOX), ("double.yaml", DOUBLE)):
        course.write(f"exercises/{name}", text)
    for name in ("lab", "quiz", "exam"):
        course.run("issue", name)
        course.run("publish", name, "--mail-merge", f"../{name}", status=int(name == "exam"))

    for student, why in zip(STUDENTS, ["The centre."] * 2 + ["=It is\n# handy.", "?"], strict=True):
        work_the_sheet(course, "lab", student, "../labs", why=why)
    time_machine.move_to("2030-01-14T00:00Z")
    graded = course.run(
        "grade", "lab", "--submissions", "../labs", "--received", "2030-01-11 09:00 UTC"
    )
    assert "4 awaiting review" in graded.output
    assert "4 held" in course.run("return", "lab", "--mail-merge", "../back", status=1).output
    assert "awaits a marker" in course.run("term").output
    git(".", "init", "-b", "main")
    commit()
    git(".", "clone", ".", "../second")
    mark(course, "A", {"a1": "3"})
    monkeypatch.chdir("../second")
    mark(course, "B", {"b1": "1,5", "b2": "0"})
    monkeypatch.chdir("../course")
    git(".", "pull", "--no-rebase", "--no-edit", "../second")
    course.run("grade", "lab")
    course.run("report", "lab")
    assert "4 written" in course.run("return", "lab", "--mail-merge", "../back").output

    work_the_sheet(course, "quiz", "a1", "../quizzes")
    work_the_sheet(course, "quiz", "b1", "../quizzes", product=1)
    course.run("grade", "quiz", "--submissions", "../quizzes")

    time_machine.move_to("2030-02-01T09:00Z")
    course.run("publish", "exam", "--mail-merge", "../exam")
    for student in ("a1", "a2", "b1"):
        work_the_sheet(course, "exam", student, "../exams")
    time_machine.move_to("2030-02-01T11:05Z")
    course.run("grade", "exam", "--submissions", "../exams")

    assert "Final for 4 of 4" in course.run("term", "--export", "moodle-gradebook").output
    columns = "lab", "quiz", "exam", "percent"
    assert [[row[c] for c in columns] for row in rows_of(course.read("results/term.csv"))] == [
        ["50", "100", "100", "100"],
        ["50", "0", "100", "83.3333"],
        ["62.5", "25", "100", "87.5"],
        ["25", "excused", "0", "0"],
    ]
