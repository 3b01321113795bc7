import pytest

CHOICES = """\
title: Choices
data: {a: "~ integers(11, 99)"}
text: Let a = {{ a }}.
parts:
  two: {prompt: Positive?, shuffle: false, choices: [{text: It is, right: true}, {text: Never}]}
  double: {prompt: 'Find 2a.', answer: 2*a}
  more: {prompt: 'Add 1000 to that.', answer: 2*a + 1000}
"""


def product_score(course):
    course.grade("--allow-lower")
    return float(course.rows()["s1"]["sums.product"])


@pytest.mark.parametrize(
    ("told", "untold", "score"),
    [
        (["R"], [], 3),
        (["1", "R"], [], 2.7),
        (["1", "2", "R"], [], 2.4),
        (["1", "2", "3", "R"], [], 0),
        (["R", "1", "2"], ["3"], 3),
        (["1", "1", "(1)", "R"], [], 2.7),
        (["1 +", "1/2*", "6/2(1+2", "R"], [], 3),
        ([], ["1", "2", "3", "R"], 3),
        ([], ["R", "1"], 0),
        (["1", "2"], ["3", "R"], 2.4),
        (["1", "2", "3"], ["R"], 0),
    ],
)
@pytest.mark.parametrize("route", ["server", "git"])
def test_the_best_attempt_counts_after_its_penalty(course, told, untold, score, route):
    course.decide("attempts: 3", "attempt_penalty: 10%", "due: 2999-01-01 12:00 UTC")
    course.issue()
    a, b = course.numbers("s1")
    for number, typed in enumerate(told + untold):
        typed, is_told = typed.replace("R", str(a * b)), number < len(told)
        if route == "server":
            course.submit("s1", "sums", "product", typed, told=is_told)
            continue
        course.push("s1", f"[sums]\nproduct = {typed}")
        if is_told:
            course.grade()
            output = course.run("return", "week1", "--mail-merge", "mail", status=1).output
            assert "1 written, 2 held" in output
            assert str(a + b) not in course.read("mail/s1/feedback.html")
    assert product_score(course) == score


def test_attempts_are_shared_between_routes(course):
    course.decide("attempts: 2", "attempt_penalty: 50%")
    course.issue()
    course.submit("s1", "sums", "product", "1")
    course.grade("--submissions", "k")
    assert course.rows()["s1"]["sums.product"] == "1.5"
    assert "attempt 2 of 2, which costs 50%" in course.page("s1")


def test_a_late_attempt_bears_its_own_penalty(course):
    course.decide("attempts: unlimited", "due: 2020-01-01 12:00 UTC", "late: {1 day: 50%}")
    course.issue()
    a, b = course.numbers("s1")
    course.submit("s1", "sums", "sum", a + b, "2020-01-01 11:00 UTC")
    course.submit("s1", "sums", "product", a * b, "2020-01-01 13:00 UTC")
    assert "1 late" in course.grade()
    assert course.scores()["s1"] == "2.5"


@pytest.mark.parametrize(("rule", "score"), [("", "0"), ("part_attempts: {choices.two: 2}", "1")])
def test_a_choice_of_two_has_one_attempt_unless_it_is_given_more(course, rule, score):
    course.write("exercises/choices.yaml", CHOICES)
    course.use("choices")
    course.decide("attempts: 3", rule)
    course.issue()
    course.submit("s1", "choices", "two", "b")
    course.submit("s1", "choices", "two", "a")
    course.grade()
    assert course.scores()["s1"] == score


def test_an_attempt_follows_from_the_answers_that_stood_when_it_was_made(course):
    course.write("exercises/choices.yaml", CHOICES)
    course.use("choices")
    course.decide("attempts: 3")
    course.issue()
    [a] = course.numbers("s1")
    for part, typed in (("double", 500), ("more", 1500), ("double", 2 * a)):
        course.submit("s1", "choices", part, typed)
    course.grade()
    assert [course.rows()["s1"][f"choices.{part}"] for part in ("double", "more")] == ["1", "0.5"]


def test_without_attempts_the_last_answer_to_each_part_counts(course):
    course.issue()
    a, b = course.numbers("s1")
    course.submit("s1", "sums", "product", a * b, told=False)
    course.push("s1", f"[sums]\nsum = {a + b}\nproduct =")
    course.grade()
    assert course.scores()["s1"] == "4"
    course.submit("s1", "sums", "product", "1", told=False)
    course.grade()
    assert course.scores()["s1"] == "1"


def test_a_gradebook_gives_no_verdict_that_is_not_an_attempt(course):
    course.decide("attempts: 3", "due: 2999-01-01 12:00 UTC")
    course.issue()
    course.grade("--submissions", "k")
    course.run("export", "moodle-gradebook", "week1", "--out", "out", status=1)
    course.run("return", "week1", "--mail-merge", "mail")
    course.run("export", "moodle-gradebook", "week1", "--out", "out")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["attempts: 0"], "not a number of attempts"),
        (["attempts: many"], "not a number of attempts"),
        (["attempt_penalty: 10%"], "needs 'attempts'"),
        (["attempts: 2", "attempt_penalty: 0.1"], "not a penalty"),
        (["attempts: 2", "part_attempts: {sums.prodct: 1}"], "Did you mean 'sums.product'"),
    ],
)
def test_a_faulty_rule_is_refused(course, lines, message):
    course.decide(*lines)
    assert message in course.run("issue", "week1", status=1).output


def test_a_file_that_repeats_its_old_answer_leaves_a_later_one_standing(course):
    course.issue()
    a, b = course.numbers("s1")
    course.push("s1", "[sums]\nproduct = 1")
    course.submit("s1", "sums", "product", a * b, told=False)
    course.push("s1", f"[sums]\nproduct = 1\nsum = {a + b}")
    course.grade()
    assert course.scores()["s1"] == "4"
    course.push("s1", f"[sums]\nproduct = 2\nsum = {a + b}")
    assert product_score(course) == 0


def test_a_file_with_no_time_does_not_displace_an_answer_unasked(course):
    course.issue()
    course.submit("s1", "sums", "product", "1", told=False)
    output = course.grade("--submissions", "k")
    assert "nothing says which came last" in output
    course.run(*output.split("`grader ")[1].partition("`")[0].split())
    assert course.scores()["s1"] == "4"
