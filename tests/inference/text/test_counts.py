import pytest
from flint import fmpq

from grader.errors import ExerciseError

# The first two letters of each word of "Sam laughs last and laughs loudest".
LETTERS = {"f": tuple("Sllall"), "s": tuple("aaanao")}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('letter(words("Sam laughs last, and laughs loudest."), 1)', LETTERS["f"]),
        ('letter(words("Sam laughs last, and laughs loudest."), 2)', LETTERS["s"]),
        ("outcomes(f)", ("a", "l", "S")),
        ("outcomes([10, 9, 2.5, 9])", (fmpq(5, 2), 9, 10)),
        ("outcomes(pairs(f, s))", (("a", "n"), ("l", "a"), ("l", "o"), ("S", "a"))),
        ('count(f, "l")', 4),
        ('count(f, "s")', 0),
        ('count([1, 2, 2.0], "2")', 2),
        ('counts(s, ["o", "a", "z", "n"])', {"o": 1, "a": 4, "z": 0, "n": 1}),
        ('probability(f, "l")', fmpq(4, 6)),
        ('probability(s, "a")', fmpq(4, 6)),
        ('joint(f, "l", s, "a")', fmpq(3, 6)),
        ('joint_table(f, s)["l"]["a"]', fmpq(3, 6)),
        ('conditional(s, "a", f, "l")', fmpq(3, 4)),
        ('conditional(f, "l", s, "a")', fmpq(3, 4)),
        ('conditional(s, "o", f, "l")', fmpq(1, 4)),
        ('conditional(f, "l", s, "o")', 1),
        ('conditional_table(s, f, "l")', {"a": fmpq(3, 4), "n": 0, "o": fmpq(1, 4)}),
        ("marginal_table(f)", {"a": fmpq(1, 6), "l": fmpq(4, 6), "S": fmpq(1, 6)}),
        ("add_k([1, 0], 1)", (fmpq(2, 3), fmpq(1, 3))),
        ('add_k(counts(["heads"], ["heads", "tails"]), 1/2)["heads"]', fmpq(3, 4)),
        ("add_k([1, 0], 1, spread=0)", (2, 1)),
        ("most_common(f)", "l"),
        ("most_common([3, 5, 3])", 3),
        ('argmax(labelled(["x", "y"], [0.2, 0.3]))', "y"),
        ('where([1, 2, 3, 4, 5, 6], s, "a")', (1, 2, 3, 5)),
        ('combined(repeated("a", 2), labels(counts(["b"])))', ("a", "a", "b")),
    ],
)
def test_values(value, formula, expected):
    assert value(formula, **LETTERS) == expected


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ('conditional(s, "a", f, "z")', "The condition 'z' never holds"),
        ("most_common([1, 2])", "'1' and '2' tie"),
        ('counts(f, ["l"])', "'S' is in the data but not among the labels"),
        ("pairs(f, [1])", "One list has 6 entries and the other has 1"),
        ('count("Sam", "S")', "needs a list, but is given 'Sam'"),
        ("add_k([1, -1], 1)", "not negative"),
        ("add_k([0, 0], 0)", "0/0"),
        ("count(f)", "missing a required argument: 'outcome'. Write count(data, outcome)."),
        ('letter("a", 2)', "'a' has no letter 2"),
        ('labelled(["a", "a"], [1, 2])', "A label occurs twice"),
        ("repeated(1, 10^12)", "from 0 to 100,000"),
    ],
)
def test_faults_are_named_with_their_place(value, formula, message):
    with pytest.raises(ExerciseError) as caught:
        value(formula, **LETTERS)
    assert str(caught.value).startswith("spec.yaml:1: ")
    assert message in str(caught.value)
