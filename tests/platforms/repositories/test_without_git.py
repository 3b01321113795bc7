"""Canvas and Moodle downloads coming in; Moodle zips and mail merges going out."""

import csv
import stat
import zipfile
from pathlib import Path, PurePosixPath

import pytest

from grader.course.config.roster import Roster, Student
from grader.course.submissions.entries import NOT_A_FILE, TOO_LARGE
from grader.platforms import archives, downloads
from grader.platforms.archives import zip_bytes
from grader.platforms.participants import Participants

ROSTER = Roster(
    [
        Student("one", "Sample, Ann", canvas_id="77", moodle_id="412"),
        Student("two", "Zoë de la Sample"),
        Student("three", "Twin Sample", canvas_id="78", moodle_id="413"),
        Student("four", "Twin Sample", canvas_id="79", moodle_id="414"),
        Student("81", "Other Sample"),
        Student("9001", "Sample 77"),
        Student("82"),
    ]
)
NOBODY, TWINS = (), "four or three"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sampleann_77_9001_answers.txt", ("one", False)),
        ("sampleann_LATE_77_9001_answers-1.txt", ("one", True)),
        ("submissions/renamed_77_5_my_answers_2_3_.txt", ("one", False)),
        ("sampleann_77_text.html", ("one", False)),
        ("sampleann_77_5_LATE_78_6_answers.txt", ("one", False)),
        ("delasamplezoë_500_9001_answers.txt", ("two", False)),
        ("de_la_sample_zoe\u0308_LATE_500_1_answers.txt", ("two", True)),
        ("sampletwin_79_1_answers.txt", ("four", False)),
        ("sample_77_600_1_answers.txt", "9001 or one"),
        ("sample_77_LATE_600_1_answers.txt", ("9001", True)),
        ("sampleother_81_1_answers.txt", ("81", False)),
        ("anyone_82_1_answers.txt", ("82", False)),
        ("stranger_81_9001_answers.txt", NOBODY),
        ("stranger_700_1_77_2_answers.txt", NOBODY),
        ("sampleann_700_1_answers.txt", NOBODY),
        ("anon_a1B2c_9001_answers.txt", None),
        ("Ann Sample_412_assignsubmission_file/answers.txt", ("one", False)),
        ("Ann Sample_999_assignsubmission_file_/answers.txt", ("one", False)),
        ("Zoe de la Sample_412_assignsubmission_file_answers.txt", ("two", False)),
        ("Twin Sample_414_assignsubmission_onlinetext/onlinetext.html", ("four", False)),
        ("Participant_413_assignsubmission_file/answers.txt", ("three", False)),
        ("Ann Sample_412_assignsubmission_file/81/answers.txt", ("one", False)),
        ("Twin Sample_999_assignsubmission_file/answers.txt", TWINS),
        ("A Stranger_412_assignsubmission_file/answers.txt", NOBODY),
        ("two_20270201_1700_answers.txt", ("two", False)),
        ("one/answers.txt", None),
        ("one/try_77_2_answers.txt", None),
    ],
)
def test_whose_file_it_is(name, expected):
    found = Participants(ROSTER).identify(PurePosixPath(name))
    if found and not found.student:
        assert (found.candidates and " or ".join(found.candidates)) == expected
    else:
        assert (found and (found.student, found.late)) == expected


@pytest.fixture
def issued(course):
    course.issue(
        "id,name,email\ns1,Ann Sample,ann@example.org\ns2,Zoë O_Sample,zoe@example.org\n"
        "s3,=Sample,\n"
    )
    return course


def zipped(files):
    Path("download.zip").write_bytes(zip_bytes(files.items()))
    return "--submissions", "download.zip"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("s1/answers.txt", "s2/answers.txt"),
        ("week1\\s1\\answers.txt", "../../s2.txt"),
        ("sampleann_7_70_answers.txt", "osamplezoë_8_80_answers-2.txt"),
        ("Ann Sample_4_assignsubmission_file/a.txt", "Zoë O Sample_5_assignsubmission_file_a.txt"),
    ],
)
def test_a_download_is_marked_as_it_comes(issued, first, second):
    files = {first: issued.right("s1"), second: issued.half_right("s2"), "__MACOSX/._s1.txt": "x"}
    assert issued.scores(*zipped(files)) == {"s1": 2, "s2": 1, "s3": 0}


def test_answers_pasted_into_a_text_box_are_marked(issued):
    lines = "".join(
        f"<p>{line.replace(' ', '&nbsp;')}</p>" for line in issued.right("s1").split("\n")
    )
    page = f"<title>x</title><h1>total = 1</h1>{lines}"
    raised = "<div>[sums]<br>total = 10<sup>2</sup></div>"
    files = {"sampleann_7_text.html": page, "osamplezoë_8_text.html": raised}
    assert issued.scores(*zipped(files))["s1"] == 2
    assert "total = 10^(2)" in issued.versions("s2")[0].content.text


def test_canvass_word_that_work_is_late_holds_it_until_its_time_is_given(issued, grader):
    issued.settle("due: 2020-03-01 17:00 UTC\nlate: {15 minutes: 0%, 1 day: 50%}")
    files = {
        "sampleann_LATE_7_1_a.txt": issued.right("s1"),
        "osamplezoë_8_2_a.txt": issued.right("s2"),
    }
    assert issued.scores(*zipped(files)) == {"s1": None, "s2": 2, "s3": 0}
    grader("settle", "week1", "s1", "--received", "2020-03-01 18:00 UTC")
    assert issued.scores() == {"s1": 1, "s2": 2, "s3": 0}


def test_a_strangers_file_is_listed(issued, grader):
    files = {"nobody_1_2_answers.txt": "total = 1", "s1.txt": issued.right("s1")}
    assert "nobody_1_2_answers.txt: matches no" in grader("grade", "week1", *zipped(files)).output


def test_a_link_or_a_bomb_costs_only_that_student(issued):
    options = zipped({"s1/answers.txt": issued.right("s1"), "s2/answers.txt": bytes(30_000_000)})
    with zipfile.ZipFile("download.zip", "a") as archive:
        link = zipfile.ZipInfo("s3/answers.txt")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, str(issued.folder.parent / "keys/s3/answers.txt"))
    assert issued.scores(*options) == {"s1": 2, "s2": 0, "s3": 0}
    assert [issued.versions(s)[0].content.problem for s in ("s2", "s3")] == [TOO_LARGE, NOT_A_FILE]


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (archives, "MEMBER_LIMIT", "too many files"),
        (archives, "LISTING_LIMIT", "too many files"),
        (downloads, "UNPACKED_LIMIT", "unpacks to more than"),
    ],
)
def test_a_zip_past_a_limit_is_refused(issued, grader, monkeypatch, module, limit, cause):
    monkeypatch.setattr(module, limit, 100)
    options = zipped({f"s{number % 3 + 1}/{number}.txt": "total = 1" for number in range(101)})
    assert cause in grader("grade", "week1", *options, status=1).output


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-30], "neither a folder nor a whole zip"),
        (lambda data: data[:50] + bytes(20) + data[70:], "zip is damaged"),
    ],
)
def test_a_damaged_download_is_nobodys_zero(issued, grader, spoil, cause):
    options = zipped({"s1/answers.txt": issued.right("s1")})
    Path("download.zip").write_bytes(spoil(Path("download.zip").read_bytes()))
    assert cause in grader("grade", "week1", *options, status=1).output
    assert not Path("results/week1/grades.csv").exists()


def test_moodle_gets_each_students_file_under_this_assignments_number(issued, grader):
    Path("worksheet.csv").write_text(
        "\ufeffIdentifier,Full name,Email address,Grade\n"
        "Participant 9,Zoë O_Sample,ZOE@example.org,\nParticipant 8,Ann Renamed,ann@example.org,\n"
        "Participant 7,Ann Sample,namesake@example.org,\n",
        encoding="utf-8",
    )
    issued.scores("--submissions", "../keys")
    options = "--moodle-zip", "out.zip", "--worksheet", "worksheet.csv"
    states = issued.states("return", "week1", *options, status=1)
    assert states == {"s1": "written", "s2": "written", "s3": "failed"}
    with zipfile.ZipFile("out.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            f"{name}_assignsubmission_file_feedback.html": Path(
                f"results/week1/feedback/{student}.html"
            ).read_bytes()
            for student, name in (("s1", "Ann Renamed_8"), ("s2", "Zoë O Sample_9"))
        }
    assert "--worksheet" in grader("publish", "week1", "--moodle-zip", "no.zip", status=1).output


@pytest.mark.parametrize(
    ("command", "names"),
    [("publish", ["sheet.html", "answers.txt", "handout.json"]), ("return", ["feedback.html"])],
)
def test_a_mail_merge_has_a_row_and_a_folder_a_student(issued, grader, command, names):
    issued.scores("--submissions", "../keys")
    assert "no email address" in grader(command, "week1", "--mail-merge", "mail").output
    rows = list(csv.DictReader(Path("mail/mail-merge.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Ann Sample", "Zoë O_Sample", "'=Sample"]
    attached = [Path(value) for key, value in rows[1].items() if key.startswith("attachment")]
    assert attached == [Path("mail/s2", name).resolve() for name in names]
    assert all(path.is_file() for path in attached)
    assert Path("returned/week1.jsonl").exists() is (command == "return")


@pytest.mark.parametrize("page", ["<![x ", "<a a=" * 100_000, "&#" + "9" * 5000 + ";"], ids=len)
def test_a_page_or_a_name_made_to_break_the_reader_costs_nobody_else(course, grader, page):
    course.issue("id\ns1\ns2\n")
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.writestr("s1/answers.txt", course.right("s1"))
        archive.writestr("s2_7_text.html", page)
        archive.writestr("s2_" + "1_" * 20_000, "")
    assert "over 1,000 characters" in grader("grade", "week1", "--submissions", "in.zip").output
    assert course.scores() == {"s1": 2, "s2": 0}
