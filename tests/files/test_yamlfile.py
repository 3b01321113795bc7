import pytest

from grader.errors import GraderError
from grader.yamlfile import parse_yaml

SCHEMA = {
    "type": "object",
    "required": ["title"],
    "additionalProperties": False,
    "properties": {
        "title": {"type": "string"},
        "points": {"type": "number", "minimum": 0},
        "negative": {"type": "boolean"},
        "method": {"enum": ["mle", "map"]},
        "of": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
    },
}
ALIAS_BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


def fault(text):
    with pytest.raises(GraderError) as caught:
        parse_yaml(text, "f").check(SCHEMA)
    return str(caught.value)


def test_scalars_stay_text_and_keep_their_lines():
    document = parse_yaml("a: 010\nb:\n  - no\n  - {c: 2e-05}\nd: ~ normal(0, 1)\n", "f")
    assert document.data == {"a": "010", "b": ["no", {"c": "2e-05"}], "d": "~ normal(0, 1)"}
    assert [document.place(*keys).line for keys in [("a",), ("b", 1, "c"), ("d", "x")]] == [1, 4, 5]


@pytest.mark.parametrize(
    "text",
    ["a:\n\xa0\xa0b: 1", "---\na:\n  b: 1\n---\n", "a:   \n\n      b: '1'  # note\n...\n"],
)
def test_other_layouts_read_the_same(text):
    assert parse_yaml(text, "f").data == {"a": {"b": "1"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: a\n\ntitle: b", "f:3: 'title' is given twice; the first is on line 1."),
        ("title: a\nponts: 1", "f:2: 'ponts' is not a known key. Did you mean 'points'?"),
        ("points: 1", "f:1: The file has no 'title'."),
        ("title: a\npoints: two", "f:2: 'points' must be a number, not 'two'."),
        ("title: a\npoints: -1", "f:2: 'points' must be at least 0, not -1."),
        ("title: a\nnegative: 3", "f:2: 'negative' must be true or false"),
        ("title: a\nmethod: MAP", "f:2: 'method' cannot be 'MAP'. Did you mean 'map'?"),
        ("title: a\nof: {a: b}", "f:2: 'of' must be text or a list"),
        ("title: a\nof:\n - a\n - [b]", "f:4: Entry 2 of 'of' must be text, not a list."),
        ("title: a\nof:\n\t- a", "f:3: This line is indented with a tab."),
        ('of: θθθ\ntitle: "$\\theta$"', "f:2: In double quotes YAML turns \\theta into"),
        ('title: "$\\sigma$"', "Use single quotes"),
        ("title: Note: this", "needs single quotes"),
        ("title: 'a\nof: b\n", "f:1: This is not valid YAML"),
        ("title: a\nof: [f(a, b)]", "f:2: 'f(a' is cut short"),
        ("title: {{ tosses }}", "f:1: YAML reads these brackets as its own."),
        ("title: *x", "f:1: YAML reads a * here as an alias."),
        ("title: &a [*a]", "f:1: YAML reads a * here as an alias."),
        (ALIAS_BOMB, "Aliases repeat more than 1 MB"),
        ("title: a\nof: [1,5, 2,5]", "f:2: YAML reads 1,5 as two values."),
        ("title: a\nof: [900, 1,250]", "f:2: YAML reads 1,250 as two values."),
        ("title: !!python/name:os.system x", "f:1: YAML reads a ! here as a tag."),
        ("title: " + "[" * 50 + "]" * 50, "f:1: This is nested more than 20 deep."),
        ("title: " + "[" * 50_000, "Flatten it."),
        ("title: a\n---\ntitle: b", "f:2: A second document starts here."),
        ("title: a\nof: \x07", "f:2: This line holds the control character U+0007."),
    ],
    ids=lambda text: text[:30],
)
def test_faults_give_line_and_cause(text, message):
    assert message in fault(text)


def test_every_fault_is_reported_in_line_order():
    lines = fault("title: a\nmethod: x\npoints: y\nz: 1").splitlines()
    assert [line[:4] for line in lines] == ["f:2:", "f:3:", "f:4:"]


def test_aliases_are_expanded():
    document = parse_yaml("a: &positive {min: '0'}\nb: [*positive, &one 1, *one]", "f")
    assert document.data == {"a": {"min": "0"}, "b": [{"min": "0"}, "1", "1"]}
    assert document.quoted == {("a", "min"), ("b", 0, "min")}


@pytest.mark.parametrize("text", ["[1,2,3]", "[1,2,\n 3]", "[1.5,2.5, 3]", "['1,5', 2, 3]"])
def test_commas_that_plainly_separate(text):
    assert len(parse_yaml(text, "f").data) == 3
