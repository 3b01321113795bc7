import json

import pytest
from flint import arb, fmpq

from grader.document.display import show
from grader.errors import GraderError
from grader.exercise.data.block import draw_data, restore_data
from grader.exercise.variant.variant import values_from_json, values_to_json

STUDENTS = [(str(number),) for number in range(60)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("010", 10),
        ("2e-05", fmpq(1, 50_000)),
        ("-.5", fmpq(-1, 2)),
        ("[1, 2.5, -3, 1/6]", (1, fmpq(5, 2), -3, fmpq(1, 6))),
        ("[]", ()),
        ("[T, 1 - T]", (3, -2)),
        ("[T, T]", (3, 3)),
        ("[T, 1-T, 2T]", (3, -2, 6)),
        ("'1-T'", -2),
        ("[0, inf]", (0, arb.pos_inf())),
        ("[x-ray, 1st]", ("x-ray", "1st")),
        ("[H, T, T]", ("H", "T", "T")),
        ('["T", "T"]', ("T", "T")),
        ("[yes, no, e, pi]", ("yes", "no", "e", "pi")),
        ('["1", "2", "more"]', ("1", "2", "more")),
        ("[[1, 2], [3, 4]]", ((1, 2), (3, 4))),
        ("{cod: 3, hake: T}", {"cod": 3, "hake": 3}),
        ('"Sam laughs, last."', "Sam laughs, last."),
        ("[“heads”, ‘tails’]", ("heads", "tails")),
        ("Sam laughs last", "Sam laughs last"),
        ('["+", "-", A+]', ("+", "-", "A+")),
        ("""'["and/or"]'""", ("and/or",)),
        ("'T - 1'", 2),
        ("""'count(["a", "b"], "a")'""", 1),
        ("v_i*T", (3, 6)),
        ("sum(v)/N", fmpq(3, 2)),
    ],
)
def test_entries(drawn, written, expected):
    assert drawn(f"T: 3\nv: [1, 2]\nit: {written}")["it"] == expected


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("slop + 1", "Did you mean 'slope'?"),
        ("later + 1", "'later' has no value yet"),
        ("it + 1", "'it' has no value yet"),
        ("", "This has no value"),
        ("[1, 2, NA]", "'NA' is neither a number nor an entry"),
        ("1/0", "zero"),
        ("normal(0, 1)", "put '~' in front"),
        ("1, 2, 3", "square brackets"),
        ("~ normall(0, 1)", "Did you mean 'normal'?"),
        ("~ mixture([0.4, 0.6], [normal(0, 1), normal(3, 1)])", "drawn in two steps"),
        ("~ normal(0)", "needs its argument 'sd'"),
        ("~ normal(0, -1)", "sd > 0"),
        ("~ normal(0, 1, size=2.5)", "'size' needs a whole number"),
        ("~ normal(0, 1, size=10^12)", "to 200,000"),
        ("~ normal(0, 1, decimals=10^9)", "'decimals' needs a whole number"),
        ("~ uniform(0.2, 0.4, decimals=0)", "Allow more decimals"),
        ("~ lognormal(10^6, 1, decimals=1)", "too large"),
        ("~ sample([1, 2], size=3)", "without repeats"),
        ("~ sample([1, 2], 2)", "Write sample(list)"),
        ("~ sentence([])", "A list of phrases is empty"),
        ('__import__("os").system("true")', ""),
    ],
)
def test_faults_name_their_line(drawn, written, message):
    with pytest.raises(GraderError) as caught:
        drawn(f"slope: 2\nit: {written}\nlater: 1")
    assert str(caught.value).startswith("spec.yaml:3: ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("first", "step", "message"),
    [
        ('"ha"', "join([{0}, {0}, {0}, {0}])", "limit of 2,000,000"),
        ("[1, 2]", "[{0}, {0}]", "nested more than 5 deep"),
        ("repeated(1, 100000)", "combined({0}, {0}, {0}, {0})", "limit of 2,000,000"),
        ("3", "{0}*{0}*{0}*{0}", "limit|large"),
    ],
)
def test_runaway_growth_is_refused(drawn, first, step, message):
    entries = [f"a0: {first}", *(f"a{n + 1}: {step.format(f'a{n}')}" for n in range(60))]
    with pytest.raises(GraderError, match=message):
        drawn("\n".join(entries))


def test_work_repeated_for_each_entry_is_bounded(drawn):
    with pytest.raises(GraderError, match="more than 3,000,000 steps"):
        drawn('x: repeated("a", 100000)\ny: sum(len(combined(x, [x_i])))')


def test_many_entries_share_one_limit(drawn):
    entries = ['x: repeated("a", 100000)', *(f"y{n}: x" for n in range(150))]
    with pytest.raises(GraderError, match=r"spec\.yaml:\d+: .* too many steps"):
        drawn("\n".join(entries))


def test_each_student_and_entry_has_its_own_stream(drawn):
    alone = drawn("x: ~ normal(0, 1, size=5)")
    together = drawn("w: ~ normal(0, 1, size=5)\nx: ~ normal(0, 1, size=5)")
    assert together["x"] == alone["x"] != together["w"]
    assert drawn("x: ~ normal(0, 1, size=5)", student="s2") != alone


@pytest.mark.parametrize(
    "draw",
    [
        "normal(0, 1",
        "normal(10^6, 0.001",
        "normal(0, 10^-9",
        "uniform(1000, 1001",
        "exponential(scale=10^7",
        "lognormal(0, 3",
        "pareto(1, 0.5",
    ],
)
def test_a_draw_without_decimals_is_exactly_what_is_shown(drawn, draw):
    x = drawn(f"x: ~ {draw}, size=30)")["x"]
    assert drawn(f"x: [{show(x)}]")["x"] == x
    assert len(set(x)) > 20


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        ("exponential(100, decimals=1", {fmpq(1, 10)}),
        ("beta(200, 1, decimals=1", {fmpq(9, 10)}),
        ("uniform(1, 3, decimals=0", {1, 2, 3}),
        ("uniform(0.6, 2.9, decimals=0", {1, 2}),
        ("uniform(95, 125, decimals=-1", {100, 110, 120}),
    ],
)
def test_rounding_stays_in_the_support(drawn, draw, expected):
    assert set(drawn(f"x: ~ {draw}, size=200)")["x"]) == expected


def test_rounded_probabilities_add_up_to_one(block):
    data = block("p: ~ dirichlet([0.2, 0.2, 0.2, 5], decimals=1)")
    for student in STUDENTS:
        p = draw_data(data, student, ())["p"]
        assert sum(p) == 1
        assert min(p) >= fmpq(1, 10)


def test_a_shown_entry_is_rounded_before_it_is_used(drawn):
    entries = "s: sqrt(2)\nrest: s - 1.41421"
    assert drawn(entries, shown=["s"]) == {"s": fmpq(141421, 100000), "rest": 0}
    assert float(drawn(entries)["rest"]) == pytest.approx(3.5623731e-6)


def test_a_sample_keeps_rows_together(drawn):
    rows = drawn("all: {x: [1, 2, 3, 4], y: [10, 20, 30, 40]}\nrows: ~ sample(all, size=3)")["rows"]
    assert len(set(rows["x"])) == 3
    assert rows["y"] == tuple(10 * x for x in rows["x"])


def test_sentences(drawn):
    made = drawn('s: ~ sentence(["Sam", "Ann"], "laughs", ["", "last"], size=100)')["s"]
    assert set(made) == {"Sam laughs", "Ann laughs", "Sam laughs last", "Ann laughs last"}


def test_a_regrade_keeps_draws_and_recomputes_formulas(block):
    issued = draw_data(block("x: ~ normal(0, 1, size=3)\nm: min(x)"), ("s1",), ())
    mended = restore_data(block("x: ~ normal(9, 9, size=9)\nm: max(x)"), {"x": issued["x"]}, ())
    assert mended == {"x": issued["x"], "m": max(issued["x"])}
    with pytest.raises(GraderError, match="'z' was not drawn"):
        restore_data(block("z: ~ normal(0, 1)"), issued, ())


def test_a_stored_value_stands_though_its_entry_has_changed(block):
    restored = restore_data(block("x: [1, 2]\ntotal: sum(x)"), {"x": (5, 6)}, ["x"])
    assert restored == {"x": (5, 6), "total": 11}


def test_values_survive_json(drawn):
    values = drawn("a: [1, 1/3, 10^50, -1*inf]\nb: {ratio: [x, y], table: {z: 1 < 2}}")
    back = values_from_json(json.loads(json.dumps(values_to_json(values))))
    assert back == values
