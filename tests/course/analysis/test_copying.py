"""The copy search on simulated classes whose exercises have the awkward kinds of answer space."""

import math

import numpy as np
import pytest

from grader.course.analysis.copying import ClassResponses, Response, find_matches
from grader.course.analysis.rarity import Window, agreement_floors


def draw_coin(random):
    n = int(random.integers(12, 41))
    return n, int(random.binomial(n, random.uniform(0.2, 0.8)))


def coin(n, d):
    """Few variants, and five parts that say the same thing."""
    return [d / n, (d + 1) / (n + 2), n - d, d / n * (1 - d / n), (d + 0.5) / (n + 1)]


def rate(mean):
    """Endless variants, but only one number's worth of information."""
    return [mean, 1 / mean, math.exp(-mean / 4), (mean - 3) ** 2]


def line(a, b):
    """Parts that follow from two others together."""
    return [a, b, a + 2 * b, a * b, a - b]


def fish(*numbers):
    return list(numbers)


EXERCISES = {
    "coin": (draw_coin, coin, lambda data, random: (data[0], data[1] + random.choice([-1, 1]))),
    "rate": (lambda random: random.uniform(1, 9, 1), rate, None),
    "line": (lambda random: random.uniform(1, 9, 2), line, None),
    "fish": (lambda random: random.uniform(1, 9, 4), fish, None),
}


def numbers(values):
    return {(f"part{index}", 0): float(value) for index, value in enumerate(values)}


def attempt(key, answers, figures=3):
    typed = numbers(float(f"{value:.{figures}g}") for value in answers)
    wrong = {}
    for column, value in typed.items():
        if abs(value - key[column]) > 0.005 * abs(key[column]):
            margin = 0.55 * 10 ** (math.floor(math.log10(abs(value) or 1)) + 1 - figures)
            wrong[column] = Window(value - margin, value + margin)
    accepted = {column: typed[column] for column in typed if column not in wrong}
    return Response(key, accepted, {column: typed[column] for column in wrong}, wrong)


def honest(name, random):
    draw, work, miscount = EXERCISES[name]
    data = draw(random)
    answers = work(*data)
    key = numbers(answers)
    match random.choice(["right", "miscount", "slip", "guess"], p=[0.55, 0.2, 0.15, 0.1]):
        case "miscount":  # right all through, for data that are slightly off
            off = miscount(data, random) if miscount else data * random.normal(1, 0.1, len(data))
            answers = work(*off)
        case "slip":
            answers[random.integers(len(answers))] *= random.choice([-1, 10, 2, 1.1, 0.9])
        case "guess":
            answers = random.choice([0.5, 1, 2, 5, 0.25], len(answers))
    return attempt(key, answers, int(random.choice([3, 3, 4, 6])))


def simulate(size, seed, names=tuple(EXERCISES)):
    random = np.random.default_rng(seed)
    return {name: [honest(name, random) for _ in range(size)] for name in names}


def fresh_keys(name):
    draw, work, _ = EXERCISES[name]
    random = np.random.default_rng(0)
    return lambda count: [numbers(work(*draw(random))) for _ in range(count)]


def flags(attempts):
    exercises = {name: ClassResponses(rows, fresh_keys(name)) for name, rows in attempts.items()}
    return [match for match in find_matches(exercises) if match.flagged]


def plant(attempts, name, student, source):
    rows = attempts[name]
    rows[source] = attempt(rows[source].key, rows[source].key.values())
    rows[student] = attempt(rows[student].key, rows[source].key.values())


@pytest.mark.parametrize(("size", "seed"), [(1000, 1), (1000, 2), (1000, 3), (30, 4), (200, 5)])
def test_an_honest_class_has_no_flag(size, seed):
    assert flags(simulate(size, seed)) == []


@pytest.mark.parametrize("size", [30, 1000])
def test_copies_of_an_exercise_are_found_with_their_sources(size):
    attempts = simulate(size, 6)
    pairs = {(3, 20), (7, 20), (11, 25)}
    for student, source in pairs:
        plant(attempts, "fish", student, source)
    found = flags(attempts)
    assert {(match.student, match.source) for match in found} == pairs
    assert all("fish" in match.exercises and match.chance < 1e-8 for match in found)


def test_exercises_too_small_to_prove_a_copy_alone_prove_it_together():
    attempts = simulate(1000, 7, ["coin", "rate", "line"])
    for name in attempts:
        plant(attempts, name, 1, 2)
    plant(attempts, "coin", 3, 4)
    [match] = flags(attempts)
    assert (match.student, match.source, match.exercises) == (1, 2, ("coin", "rate", "line"))


def test_a_copy_that_includes_the_sources_own_slip_is_found():
    attempts = simulate(1000, 8, ["fish"])
    rows = attempts["fish"]
    answers = [*list(rows[2].key.values())[:3], 77.7]
    rows[1], rows[2] = attempt(rows[1].key, answers), attempt(rows[2].key, answers)
    assert [(match.student, match.source) for match in flags(attempts)] == [(1, 2)]


@pytest.mark.parametrize(
    ("name", "least", "most"), [("coin", 1e-3, 1), ("rate", 1e-7, 1), ("fish", 0, 1e-20)]
)
def test_parts_that_follow_from_others_add_little_evidence(name, least, most):
    assert least < math.prod(agreement_floors(fresh_keys(name)(1000)).values()) < most


def test_an_exercise_with_too_few_keys_is_known_to_hide_copies():
    exercises = {
        name: ClassResponses(rows, fresh_keys(name)) for name, rows in simulate(200, 9).items()
    }
    assert [name for name, each in exercises.items() if each.hides_copies()] == ["coin"]


@pytest.mark.parametrize("size", [1, 2, 30])
def test_without_fresh_variants_a_small_class_still_has_no_flag(size):
    exercises = {
        name: ClassResponses(rows, lambda _: []) for name, rows in simulate(size, 10).items()
    }
    assert not any(match.flagged for match in find_matches(exercises))


def test_no_students_and_no_exercises():
    assert find_matches({}) == flags({"coin": []}) == []
