import pytest
from flint import fmpq

from grader.errors import GraderError

LENGTHS = 'x: column("fish.csv", "length")'


@pytest.mark.parametrize(
    "saved",
    [
        b"name,length\nA,31.5\nB,1028\n",
        b"length\n31.5\n1028",
        b"length\n31,5\n1028",
        b"\xef\xbb\xbfname;length\r\nA;31,5\r\nB;1028\r\n",
        "name\tlength\nZoë\t31.5\nB\t1028\n".encode("utf-16"),
        b"Spring survey,\n,\nName, Length \nA, 31.5\n\nB,1028\n,\n",
        b'name,length\nA,31.5\nB,"1,028"\n',
        b"name;length\nA;31,5\nB;1.028\n",
        b"name;length\nA;31,5\nB;1 028\n",
        b"name,length,note\nA,3.15E+01,\nname,length,note\nB,1028.00,NA\n",
    ],
)
def test_a_column_as_people_save_it(drawn, tmp_path, saved):
    (tmp_path / "fish.csv").write_bytes(saved)
    assert drawn(LENGTHS)["x"] == (fmpq(63, 2), 1028)


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("length,b\n1.250,1\n2,1", (fmpq(5, 4), 2)),
        ("length;b\n1.250;0,5\n2;1", (1250, 2)),
        ("length;b\n1,250;0,5\n2;1", (fmpq(5, 4), 2)),
        ('length,b\n"1,250",0.5\n2,1', (1250, 2)),
        ("length,b\n−0.5,1\n12%,1", (fmpq(-1, 2), fmpq(3, 25))),
        ("length,b\nshort,1\nlong,1", ("short", "long")),
        ("length,b\nAa,1\naa,1", ("Aa", "aa")),
    ],
)
def test_how_cells_are_read(drawn, tmp_path, saved, expected):
    (tmp_path / "fish.csv").write_text(saved, encoding="utf-8")
    assert drawn(LENGTHS)["x"] == expected


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("name,lenght\nA,1", "fish.csv: No column is headed 'length'. Did you mean 'lenght'?"),
        ("name,length\n", "no rows under the headings"),
        ("length,Length\n1,2", "fish.csv:1: Two columns"),
        ("name,length\nA,1\nB,\n", "fish.csv:3: Under 'length', '' is a missing value"),
        ("name,length\nA,1\nB,NA\n", "fish.csv:3: Under 'length', 'NA' is a missing value"),
        ("name,length\nA,1\nB,2 cm\n", "fish.csv:3: Under 'length', '2 cm' is not a number"),
        ("name,length\nA,1\nB,2\nTotal,3\n", "fish.csv:4: This 'Total' row"),
        ("name,length\nA,1\nB,2,5\n", "fish.csv:3: This row has more cells"),
        ("name;length\nA;1,250\nB;2\n", "fish.csv:2: Under 'length', '1,250' has a comma"),
        ("length,b\nlong,1\nLong.,1", "fish.csv:3: Under 'length', 'Long.' would be counted apart"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_row(drawn, tmp_path, saved, message):
    (tmp_path / "fish.csv").write_text(saved, encoding="utf-8")
    with pytest.raises(GraderError) as caught:
        drawn(LENGTHS)
    assert message in str(caught.value)


def test_a_corpus_can_be_sampled(block, drawn, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "own.txt").write_bytes(b"caf\xe9  noir\r\n\r\nthe vert\r\n")
    entries = 'corpus: ~ sample(lines("./texts/own.txt"), size=2)'
    assert sorted(drawn(entries)["corpus"]) == ["café noir", "the vert"]
    assert block(entries).files == ("texts/own.txt",)


@pytest.mark.parametrize(
    ("saved", "message"),
    [("\n \n", "is empty"), ("a\n\x1b[32mb", "own.txt:2: .* control character")],
)
def test_a_damaged_corpus_is_refused(drawn, tmp_path, saved, message):
    (tmp_path / "own.txt").write_text(saved, encoding="utf-8")
    with pytest.raises(GraderError, match=message):
        drawn('corpus: lines("own.txt")')


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("../secret.txt", "outside this exercise's folder"),
        ("sub/../../secret.txt", "outside this exercise's folder"),
        ("/secret.txt", "outside this exercise's folder"),
        ("C:secret.txt", "outside this exercise's folder"),
        (".git/notes.txt", "hidden"),
        ("course.yaml", "not a data file"),
        ("absent.txt", "There is no file 'absent.txt'"),
        ("x" * 300 + ".txt", "Cannot read|There is no file"),
    ],
)
def test_only_data_files_in_the_folder_are_read(drawn, file, message):
    with pytest.raises(GraderError, match=message):
        drawn(f'x: lines("{file}")')


def test_links_are_not_followed(drawn, tmp_path, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "secret.txt").write_text("secret", encoding="utf-8")
    (tmp_path / "link.txt").symlink_to(elsewhere / "secret.txt")
    (tmp_path / "door").symlink_to(elsewhere)
    for file in ("link.txt", "door/secret.txt"):
        with pytest.raises(GraderError, match="not a link"):
            drawn(f'x: lines("{file}")')


def test_reading_files_counts_towards_the_limit_on_steps(drawn, tmp_path):
    (tmp_path / "fish.csv").write_text("length,b\n" + "1,2\n" * 20_000, encoding="utf-8")
    names = ", ".join(['"length"'] * 150)
    with pytest.raises(GraderError, match="too many steps"):
        drawn(f'x: columns("fish.csv", {names})')


def test_a_file_name_cannot_be_computed(drawn):
    with pytest.raises(GraderError, match="named in quotes"):
        drawn('name: "a.txt"\nx: lines(name)')
