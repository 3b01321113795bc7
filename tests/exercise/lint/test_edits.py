import json

import pytest

from grader.errors import GraderError
from grader.exercise.lint.edits import check_edit
from grader.exercise.variant.drawing import draw_variant
from grader.exercise.variant.keys import make_key
from grader.exercise.variant.variant import variant_from_json, variant_to_json

ISSUED = """\
title: Coin
data:
  N: 20
  k: 2
  tosses: ~ choice(["heads", "tails"], [0.8, 0.2], size=N)
  D: count(tosses, "tails")
  prize: 5
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
  prior: theta*(1 - theta)
text: 'Each head wins {{ prize }}. Your tosses: {{ tosses }}'
parts:
  mle: {ask: estimate}
  own: {prompt: Give the MAP estimate., ask: estimate}
  smooth: {prompt: Smooth it with add-one., answer: (D + k)/(N + 2*k)}
  map: {ask: estimate, method: map}
  pick: {prompt: Which?, choices: [this, that, other], answer: this}
"""


@pytest.fixture(scope="module")
def variants(prepared):
    drawn = (draw_variant(prepared(ISSUED), ("seed", str(n))) for n in range(4))
    return json.loads(json.dumps([variant_to_json(variant) for variant in drawn]))


def edited(old, new):
    assert old in ISSUED
    return ISSUED.replace(old, new)


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("estimate., ask: estimate", "estimate., ask: estimate, method: map", {"own"}),
        ('tosses, "tails")', 'tosses, "heads")', {"mle", "own", "smooth", "map"}),
        ("k: 2", "k: 1", {"smooth"}),
        ("answer: this", "answer: that", {"pick"}),
        ("Each head wins", "Every head wins", set()),
        ("Smooth it", "Smooth the estimate", set()),
        ("[0.8, 0.2]", "[0.5, 0.5]", set()),
        (
            "mle: {ask: estimate",
            "mle: {ask: estimate, tolerance: 2%, points: 3, accept: [D]",
            set(),
        ),
        ("  mle: {ask: estimate}\n", "", set()),
    ],
)
def test_a_fix_is_allowed_and_moves_only_its_own_keys(prepared, variants, old, new, moved):
    issued, current = prepared(ISSUED), prepared(edited(old, new))
    check_edit(issued, current, variants)
    before, after = (make_key(p, variant_from_json(p, variants[0])) for p in (issued, current))
    assert before.variant.values["tosses"] == after.variant.values["tosses"]
    assert {p.id for p in after.parts if p.value != before.part(p.id).value} == moved


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("N: 20", "N: 30", 3, "'N' was 20"),
        ("prize: 5", "prize: 6", 7, "'prize' was 5"),
        ("mle: {ask: estimate", "mle: {ask: estimate, method: map", 14, "made from the model"),
        ("prior: theta*", "prior: theta^3*", 11, "question of part 'map'"),
        ("add-one., answer: (D + k)", "more., answer: (D + 1)", 16, "Restore the wording"),
        ("  smooth:", "  smoothed:", 16, "not on the sheets"),
        ("method: map", "method: map, tolerance: 0.00001", 17, "stricter"),
        ("answer: (D + k)/(N + 2*k)", "answer: [D, N]", 16, "another form"),
        ("this, that, other", "that, this, other", 18, "question of part 'pick'"),
        ("that, other", "that", 18, "has 3 options"),
        (
            '"tails"], [0.8, 0.2], size=N)\n  D: count(tosses, "tails',
            '"T"], [0.8, 0.2], size=N)\n  D: count(tosses, "T',
            5,
            "draw of 'tosses'",
        ),
        ("k: 2", "k: ~ integers(1, 3)", 4, "was not drawn"),
    ],
)
def test_an_edit_that_changes_the_question_is_refused(prepared, variants, old, new, line, words):
    with pytest.raises(GraderError) as refusal:
        check_edit(prepared(ISSUED), prepared(edited(old, new)), variants)
    assert f"spec.yaml:{line}:" in str(refusal.value)
    assert words in str(refusal.value)


def test_an_excused_part_is_not_held_to_its_sheet(prepared, variants):
    current = prepared(edited("prior: theta*", "prior: theta^3*"))
    assert check_edit(prepared(ISSUED), current, variants, excused=["map"]) is None


def test_a_key_may_come_to_need_only_what_the_sheet_gives(prepared):
    source = edited("  prize: 5\n", "  prize: 5\n  luck: ~ uniform(0, 1)\n").replace(
        "(D + k)/(N + 2*k)", "1/2"
    )
    issued = prepared(source)
    variants = [variant_to_json(draw_variant(issued, ("seed",)))]
    check_edit(issued, prepared(source.replace("1/2", "(D + 1)/(N + 2)")), variants)
    with pytest.raises(GraderError, match="'smooth' now needs 'luck', which the sheets do not"):
        check_edit(issued, prepared(source.replace("1/2", "luck")), variants)
