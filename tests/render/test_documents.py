from grader.handout.record import part_letter
from grader.render.documents import marks


def test_marks_and_letters():
    assert list(map(marks, (0, 10, 0.5, 4 / 3, 100.0))) == ["0", "10", "0.5", "1.33", "100"]
    assert list(map(part_letter, (0, 25, 26, 27, 702))) == ["a", "z", "aa", "ab", "aaa"]
