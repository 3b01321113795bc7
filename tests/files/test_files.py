import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.files import decode, locked, read_record, read_text, replacing, write_file, write_record

MATHS = st.text("abxyDN 0123456789()+-/^=\nθλσΣ√²³½×·−ᵢ∞𝑥ëé“”–", max_size=60)


@given(MATHS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_maths_is_never_taken_for_another_encoding(text, encoding):
    assert decode(f"mle = {text}".encode(encoding)) == f"mle = {text}"


@pytest.mark.parametrize("text", ["0.7² × 0.3", "Zoë;Müller", "“½” – 3", "4.23×10^16325", ""])
def test_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


def test_line_endings_are_one_kind():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


@pytest.mark.parametrize("data", [b"PK\x03\x04\x00\x00", b"\x81\x8d\xff\xfe\x90"])
def test_binary_is_refused(data):
    with pytest.raises(GraderError, match=r"answers\.txt: This is not a text file"):
        decode(data, "answers.txt")


def test_missing_and_oversized_files_are_named(tmp_path):
    with pytest.raises(GraderError, match="no such file"):
        read_text(tmp_path / "a")
    write_file(tmp_path / "a", "x" * 11)
    assert read_text(tmp_path / "a", limit=11) == "x" * 11
    with pytest.raises(GraderError, match="larger than the limit"):
        read_text(tmp_path / "a", limit=10)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_file(tmp_path / "a", "old")
    with pytest.raises(GraderError, match="No space left"), replacing(tmp_path / "a") as draft:
        draft.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_records_carry_their_format(tmp_path):
    write_record(tmp_path / "r", 2, {"name": "Zoë"})
    assert read_record(tmp_path / "r", 3) == {"format": 2, "name": "Zoë"}
    with pytest.raises(GraderError, match="newer grader"):
        read_record(tmp_path / "r", 1)


@pytest.mark.parametrize("text", ["", '{"format": 1', "[]", "{}", '{"format": "1"}', "[" * 9999])
def test_a_damaged_record_is_named(tmp_path, text):
    write_file(tmp_path / "r", text)
    with pytest.raises(GraderError, match="damaged"):
        read_record(tmp_path / "r", 1)


def test_a_second_run_is_kept_out_until_the_first_ends(tmp_path):
    with locked(tmp_path), pytest.raises(GraderError, match="Another grader"), locked(tmp_path):
        pass
    with locked(tmp_path):
        pass


def test_errors_cross_process_boundaries():
    error = SeveralErrors([ExerciseError("A.", "B.", Place("f", 2)), GraderError("C.")])
    assert str(pickle.loads(pickle.dumps(error))) == "f:2: A. B.\nC."
