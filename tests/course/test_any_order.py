"""A term's commands in any order, against a plain model of what each student has earned.

For a long run: pytest tests/course/test_any_order.py --hypothesis-profile long
"""

import csv
import itertools
import json
import os
import re
import shutil
import warnings
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import mkdtemp

import pytest
import time_machine
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from grader.cli import main
from grader.course.config.settings import load_course
from grader.course.issue.stored import read_student_record
from grader.course.submissions.record import open_record
from tests.course.conftest import SUMS
from tests.platforms.repositories.repositories import git, push

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="runs are killed in a fork")

START = datetime(2030, 3, 1, tzinfo=UTC)
DUE = START + timedelta(days=3)
DAY = timedelta(days=1)
BY_GIT, BY_UPLOAD = ("s1", "s2"), ("s3", "s4")
STUDENTS = (*BY_GIT, *BY_UPLOAD)

students = st.sampled_from(STUDENTS)
headings = st.sampled_from(["the sheet's", "the sheet's", "the file's", "none"])
handed_in = st.lists(
    st.tuples(students, st.tuples(st.booleans(), st.booleans()), headings), max_size=4
)
kills = st.sampled_from([None, None, None, 0, 1, 2, 3, 5, 8])


@dataclass
class Work:
    text: str
    time: datetime
    numbers: tuple[int, int]
    right: tuple[bool, bool]
    presumed_on_time: bool = False


def run(*arguments, kill=None):
    """With `kill`, the process dies before that rename of a file, with no tidying up."""
    if kill is None:
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code in (0, 1), result.output
        return result
    with warnings.catch_warnings(action="ignore"):
        child = os.fork()
    if child:
        assert os.waitpid(child, 0)[1] == 0
        return None
    rename, calls = os.replace, itertools.count()
    os.replace = lambda *paths: rename(*paths) if next(calls) < kill else os._exit(0)
    try:
        run(*arguments)
        os._exit(0)
    finally:
        os._exit(1)


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home, self.root = Path.cwd(), Path(mkdtemp())
        self.travel = time_machine.travel(START)
        self.clock = self.travel.start()
        self.name, self.ids = "week1", {student: student for student in STUDENTS}
        self.extended, self.points = set(), 3
        self.work = {student: [] for student in STUDENTS}  # all that the instructor can have had
        self.uploads, self.products = {}, {student: set() for student in STUDENTS}
        self.kept, self.kept_apart = set(), set()  # texts in each clone's record
        self.serial = itertools.count()

    @initialize(
        has_due=st.booleans(), published=st.sampled_from([True] * 3 + [False]), work=handed_in
    )
    def start(self, has_due, published, work):
        self.has_due = has_due
        run("init", self.root / "course")
        os.chdir(self.root / "course")
        shutil.rmtree(".github")
        git(".", "init", "-b", "main")
        for student in BY_GIT:
            git(".", "init", "--bare", "--template=", "-b", "main", self.repository(student))
        Path("exercises").mkdir(exist_ok=True)
        Path("exercises/sums.yaml").write_text(SUMS)
        self.configure()
        self.issue(None)
        if published:
            self.publish(True, None)
            self.publish(False, None)
        self.students_work(work)

    def teardown(self):
        os.chdir(self.home)
        self.travel.stop()
        shutil.rmtree(self.root)

    def repository(self, student):
        return self.root / f"{student}.git"

    def configure(self):
        due = f", due: {DUE.isoformat()}, late: {{1 day: 50%}}" if self.has_due else ""
        longer = ", ".join(f"{self.ids[s]}: {self.due(s).isoformat()}" for s in self.extended)
        fields = f"exercises: [exercises/sums.yaml]{due}, extensions: {{{longer}}}"
        Path("course.yaml").write_text(f"title: T\nseed: term\nsets:\n  {self.name}: {{{fields}}}")
        rows = (
            f"{self.ids[s]},{s}@example.org,{self.repository(s) if s in BY_GIT else ''}\n"
            for s in STUDENTS
        )
        Path("roster.csv").write_text("id,email,repo\n" + "".join(rows))

    def due(self, student):
        return DUE + 2 * DAY * (student in self.extended)

    def is_open(self, student):
        return self.has_due and datetime.now(UTC) <= self.due(student) + DAY

    def files_of(self, student):
        """What the student can read, by name."""
        if student in BY_UPLOAD:
            return {path.name: path.read_text() for path in (self.root / student).glob("*")}
        repository = self.repository(student)
        if not git(repository, "branch"):
            return {}
        names = git(repository, "ls-tree", "--name-only", "HEAD", "week1/").split()
        return {Path(name).name: git(repository, "show", f"HEAD:{name}") for name in names}

    def deliver_mail(self):
        for student in BY_UPLOAD:
            if (folder := self.root / "mail" / self.ids[student]).exists():
                shutil.copytree(folder, self.root / student, dirs_exist_ok=True)
        shutil.rmtree(self.root / "mail", ignore_errors=True)

    def record(self):
        course = load_course()
        return open_record(course, course.problem_set(self.name))

    def recorded(self):
        return {version.file.content.text: version.file for version in self.record().versions}

    def earned(self, student):
        last = {}
        for work in self.work[student]:
            late = work.time - self.due(student)
            on_time = not self.has_due or work.presumed_on_time or late <= timedelta()
            share = 1 if on_time else 0.5 if late <= DAY else 0
            last[share] = share * (work.right[0] + self.points * work.right[1])
        return max(last.values(), default=0)

    # Students

    @rule(work=handed_in)
    def students_work(self, work):
        for each in work:
            self.hand_in(*each)

    def hand_in(self, student, right, heading):
        files = self.files_of(student)
        if "handout.json" not in files:
            return
        handout = json.loads(files["handout.json"])
        a, b = map(int, re.findall(r"\d+", handout["exercises"][0]["text"]))
        own = f"# Sheet {handout['sheet']} (keep this line)\n"
        kept = "".join(re.findall("# Sheet .*\n", files.get("answers.txt", "")))
        line = {"the sheet's": own, "the file's": kept, "none": ""}[heading]
        answers = f"sum = {a + b if right[0] else 1}\nproduct = {a * b if right[1] else 1}"
        text = f"{line}[sums]\n{answers}\n# {next(self.serial)}\n"
        self.clock.shift(60)
        work = Work(text, datetime.now(UTC), (a, b), right)
        if right[1]:
            self.products[student].add(a * b)
        if student in BY_GIT:
            push(self.repository(student), {"week1/answers.txt": text})
            self.work[student].append(work)
        else:
            self.uploads[student] = work
        self.clock.shift(60)

    @rule(student=students, work=handed_in)
    def work_on_new_data(self, student, work):
        self.redraw(student, None)
        self.publish(student in BY_GIT, None)
        self.students_work(work)

    @rule(hours=st.sampled_from([20, 50]))
    def wait(self, hours):
        self.clock.shift(timedelta(hours=hours))

    # The instructor

    @rule(kill=kills)
    def issue(self, kill):
        run("issue", self.name, kill=kill)

    @rule(student=students, kill=kills)
    def redraw(self, student, kill):
        run("issue", self.name, "--redraw", self.ids[student], kill=kill)

    @rule()
    def replace(self):
        run("issue", self.name, "--replace", "sums")

    @rule(edited=st.booleans(), among_handouts=st.booleans())
    def rehearse(self, edited, among_handouts):
        keys, before = self.root / "keys", self.recorded()
        shutil.rmtree(keys, ignore_errors=True)
        if run("key", self.name, "--out", keys).exit_code:
            return
        for key in keys.glob("*/answers.txt") if edited else ():
            key.write_text(re.sub("sum = .*", "sum = 0", key.read_text()))
        if among_handouts:
            shutil.copytree(keys, f"handouts/{self.name}", dirs_exist_ok=True)
        run("grade", self.name, "--submissions", keys)
        assert self.recorded() == before

    @rule(by_git=st.booleans(), kill=kills)
    def publish(self, by_git, kill):
        route = () if by_git else ("--mail-merge", self.root / "mail")
        run("publish", self.name, *route, kill=kill)
        self.deliver_mail()
        self.check_what_students_have()

    @rule(kill=kills)
    def collect(self, kill):
        result = run("collect", self.name, kill=kill)
        if result and not result.exit_code:
            self.kept |= self.pushed()

    def pushed(self):
        return {work.text for student in BY_GIT for work in self.work[student]}

    @precondition(lambda self: self.uploads)
    @rule(kill=kills)
    def download(self, kill):
        folder = self.root / f"download-{next(self.serial)}"
        folder.mkdir()
        for student, work in self.uploads.items():
            (folder / f"{self.ids[student]}.txt").write_text(work.text)
        new = {s: work for s, work in self.uploads.items() if work.text not in self.kept}
        is_first = not any(self.work[student] for student in BY_UPLOAD)
        result = run("grade", self.name, "--submissions", folder, "--allow-lower", kill=kill)
        added = new.keys() & {s for s, work in new.items() if work.text in self.recorded()}
        assert added in ([new.keys()] if result and not result.exit_code else [set(), new.keys()])
        for student in added:
            new[student].presumed_on_time = is_first
            self.work[student].append(new[student])
            self.kept.add(new[student].text)

    @rule(kill=kills)
    def grade(self, kill):
        run("grade", self.name, "--allow-lower", kill=kill)

    @rule()
    def rename_the_set(self):
        old, self.name = self.name, f"set{next(self.serial)}"
        self.configure()
        assert "grader rename set" in run("issue", self.name).output
        assert run("rename", "set", old, self.name).exit_code == 0

    @rule(student=students)
    def rename_a_student(self, student):
        self.ids[student] = f"new{next(self.serial)}"
        self.configure()
        assert "grader rename students" in run("issue", self.name).output
        assert run("rename", "students").exit_code == 0

    @rule(points=st.sampled_from([3, 5]))
    def edit(self, points):
        self.points = points
        Path("exercises/sums.yaml").write_text(SUMS.replace("points: 3", f"points: {points}"))

    @precondition(lambda self: self.has_due and self.is_open("s1"))
    @rule(student=students)
    def extend(self, student):
        if self.is_open(student):
            self.extended.add(student)
            self.configure()

    def commit(self, folder):
        git(folder, "add", "--all")
        git(folder, "commit", "--allow-empty", "-m", "Course")

    @rule()
    def collect_in_a_second_clone(self):
        second = self.root / "second"
        if not second.exists():
            self.commit(".")
            git(".", "clone", ".", second)
        os.chdir(second)
        if not run("collect").exit_code:
            self.kept_apart |= self.pushed()
        self.commit(".")
        os.chdir(self.root / "course")

    @precondition(lambda self: (self.root / "second").exists())
    @rule()
    def merge(self):
        self.commit(".")
        git(".", "pull", "--no-rebase", "--no-edit", self.root / "second")
        self.kept |= self.kept_apart

    @rule(by_git=st.booleans(), kill=kills)
    def give_back(self, by_git, kill):
        before = {student: self.files_of(student).get("feedback.html") for student in STUDENTS}
        route = () if by_git else ("--mail-merge", self.root / "mail")
        run("return", self.name, *route, kill=kill)
        self.deliver_mail()
        for student, files in self.check_what_students_have().items():
            if (page := files.get("feedback.html")) != before[student]:
                self.check_mark(student, re.search(r'"total"><b>(.+?)<', page)[1])

    @rule()
    def export(self):
        self.exported()

    def exported(self):
        if run("export", "moodle-gradebook", self.name, "--out", self.root / "out").exit_code:
            return set()
        rows = read_rows(self.root / "out" / f"{self.name}-moodle-gradebook.csv")
        marks = {row["Email address"][:2]: row[self.name] for row in rows if row[self.name]}
        for student, score in marks.items():
            self.check_mark(student, score)
        return set(marks)

    @rule(by_git=st.booleans())
    def hurry(self, by_git):
        self.collect(None)
        self.download(None) if self.uploads else self.grade(None)
        self.export()
        self.give_back(by_git, None)

    @rule()
    def finish(self):
        """An instructor who knows the truth can always get every mark out."""
        if any(self.work.values()) or self.uploads:
            self.clock.shift(8 * DAY * any(map(self.is_open, STUDENTS)))
            self.issue(None)
            self.collect(None)
            self.download(None) if self.uploads else self.grade(None)
            self.settle()
            assert self.exported() == set(STUDENTS)
            self.give_back(True, None)
            self.give_back(False, None)

    def settle(self):
        """Answer each doubt truthfully."""
        asked = Counter()
        while True:
            held = json.loads(run("grade", self.name, "--allow-lower", "--json").stdout)["held"]
            waiting = [s for s in STUDENTS if self.ids[s] in held]
            if not waiting:
                return
            student, files = waiting[0], self.recorded()
            reason = held[self.ids[student]]
            asked[reason, student] += 1
            assert asked[reason, student] == 1, reason
            command = "settle", self.name, "--allow-lower"
            if "--received" in reason:
                for work in (work for work in self.work[student] if not work.presumed_on_time):
                    run(*command, files[work.text].id, "--received", work.time.isoformat())
            elif "--complete" in reason:
                run(*command, self.ids[student], "--complete")
            else:
                file = re.search(r"--accept (\w+)", reason)[1]
                [work] = (work for work in self.work[student] if files[work.text].id == file)
                sheet = self.sheets(student).index(work.numbers) + 1
                run(*command, self.ids[student], "--accept", file, "--sheet", sheet)

    def sheets(self, student):
        course = load_course()
        record = read_student_record(course.sets[self.name], course.roster.find(self.ids[student]))
        values = (sheet.draws["sums"].variant["values"] for sheet in record.sheets)
        return [(each["a"], each["b"]) for each in values]

    # What must always hold

    def check_mark(self, student, score):
        event("a mark left")
        assert not self.is_open(student)
        assert float(score) == self.earned(student), student

    def check_what_students_have(self):
        have = {student: self.files_of(student) for student in STUDENTS}
        closed = self.has_due and not any(map(self.is_open, STUDENTS))
        for student, files in have.items():
            everything = "".join(files.values())
            assert "This is the key" not in everything
            for a, b in re.findall(r"a = (\d+) and b = (\d+)", everything):
                product = int(a) * int(b)
                assert closed or product in self.products[student] or str(product) not in everything
        return have

    @invariant()
    def no_work_is_lost(self):
        assert self.kept <= self.recorded().keys()


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=6 if settings.default.derandomize else settings.default.max_examples,
    stateful_step_count=30,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
