from pathlib import Path

import pytest

from grader.course.config.roster import Student, read_roster
from grader.errors import GraderError

PLAIN = "id,name,email\n00417,Zoë Sample,z@example.org\ns2,Sample Two,two@example.org\n"


def read(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_roster(path))


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("ë", "e\u0308"),
        "Class list, spring\n\n" + PLAIN + ",,\n\n",
        PLAIN.replace("id,name,email", "Student ID,Full Name,E-mail"),
        PLAIN.replace("id,name,email", "Matrikelnummer,Name,E-Mail-Adresse"),
        PLAIN.replace("id,name,email", "N° étudiant,Nom complet,Courriel"),
        PLAIN.replace("id,name,email", "Identifier,Name,Email"),
        PLAIN.replace("00417", '="00417"'),
        PLAIN.replace("00417", "'00417"),
        PLAIN.replace("s2,", "id,name,email\ns2,"),
        PLAIN.replace("s2", "\u200bs2\xa0"),
        "First name,Last name,ID number,Email address,Department\n"
        "Zoë,Sample,00417,z@example.org,A\nSample,Two,s2,two@example.org,\n",
    ],
)
def test_a_roster_is_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [
        Student("00417", "Zoë Sample", "z@example.org"),
        Student("s2", "Sample Two", "two@example.org"),
    ]


def test_a_canvas_gradebook_is_a_roster(tmp_path):
    content = (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (501)\n"
        ",,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
        '"Sample, One",77,s1,one,A,8.50\n"Student, Test",99,,4f2a,A,\n'
    )
    assert read(tmp_path, content) == [
        Student("77", "Sample, One", canvas_id="77", sis_id="s1", login="one", section="A")
    ]


@pytest.mark.parametrize(
    "content",
    [
        'Student,ID,Section,HW (5)\n    Points Possible,,,10\n"Sample, One",77,A,1\n',
        "Student;ID;SIS Login ID;Section;HW (5)\n Mögliche Punkte;;;;10,00\nSample, One;77;o;A;1\n",
        'HW (5),SIS User ID,ID,Student\n10,,,Points Possible\n1,s1,77,"Sample, One"\n',
    ],
)
def test_canvas_gradebooks_of_other_sites(tmp_path, content):
    assert [(s.canvas_id, s.name) for s in read(tmp_path, content)] == [("77", "Sample, One")]


@pytest.mark.parametrize(
    ("content", "moodle_id"),
    [
        ("ID,Vollständiger Name,E-Mail-Adresse\nTeilnehmer/in4,Sample One,one@example.org\n", "4"),
        ("Identifiant;Nom complet;Courriel\nParticipant4;Sample One;one@example.org\n", "4"),
        ("First name,Surname,ID number,Email address\nSample,One,,one@example.org\n", ""),
        ("Identifier,Full name,Email address\nParticipant 412,Sample One,one@example.org\n", "412"),
    ],
)
def test_moodle_students_without_a_number_go_by_email(tmp_path, content, moodle_id):
    assert read(tmp_path, content) == [
        Student("one@example.org", "Sample One", "one@example.org", moodle_id=moodle_id)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id\na\nb\na\n", "Row 4 has the id 'a', and so has row 2"),
        ("id\nab12\n\nAB12\n", "Row 4 has the id 'AB12', and so has row 2"),
        ("id,name\na,A\n,Sample Two\n", "Row 3 ('Sample Two') has no id"),
        ("id\n../x\n", "'../x', which cannot name a folder"),
        ("id\na\\b\n", "cannot name a folder"),
        ("id\n..\n", "cannot name a folder"),
        ("id\nCON\n", "cannot name a folder"),
        ("id\n=1+1\n", "cannot name a folder"),
        ("id\n" + "x" * 101, "longer than 100"),
        ("id\n1.23457E+11\n", "a spreadsheet has rewritten"),
        ("id,name\na,Sample, One\nb,B\n", "Row 2 has more cells"),
        ("name,email\nA,a@example.org\n", "No column is headed 'id'"),
        ("id,ID\na,b\n", "Two columns are headed"),
        ("id,name\na,A\nb,B\n\n2 students\n", "Row 5 ('2 students') looks like a footer"),
        ("id,name\na,A\nTotal,1\n", "looks like a footer"),
        ("id,name\n", "no students"),
        ("", "empty"),
    ],
)
def test_a_faulty_roster_is_refused(tmp_path, content, message):
    with pytest.raises(GraderError) as error:
        read(tmp_path, content)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("heading", "is_read"),
    [("University email", True), ("Student E-mail Address", True), ("Tutor email", False)],
)
def test_a_column_of_addresses_is_read_or_named(course, heading, is_read):
    course.write("roster.csv", f"id,{heading}\ns1,a@example.org\n")
    assert (heading in course.run("issue", "week1").output) != is_read
    assert [bool(student.email) for student in read_roster(Path("roster.csv"))] == [is_read]
