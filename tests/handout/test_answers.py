import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.handout.answers import read_answers, with_answer

LAYOUT = {"coin-mle": ["log_likelihood", "mle"], "fish": ["mle", "sigma"]}
CLEAN = "[coin-mle]\n# θ = ?\nlog_likelihood = 2 ln(h) + ln(1-h)\nmle = 2/3\n[fish]\nmle = 010\n"
ANSWERS = {
    "coin-mle": {"log_likelihood": "2 ln(h) + ln(1-h)", "mle": "2/3"},
    "fish": {"mle": "010", "sigma": ""},
}


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        ("\n", "\n\n"),
        ("\nmle", "\n\t  mle"),
        ("\nmle = ", "\nMLE="),
        ("\nmle = ", "\nmle\xa0＝\xa0"),
        ("\nmle = ", "\nmle: "),
        ("log_likelihood", "Log likelihood"),
        ("[coin-mle]", "\ufeff[ Coin–MLE ]  # first"),
        ("[fish]", "[fish"),
        (
            "[coin-mle]\n# θ = ?\nlog_likelihood = 2 ln(h) + ln(1-h)\n",
            "log_likelihood = 2 ln(h) + ln(1-h)\n[coin-mle]\n",
        ),
        ("mle = 2/3", "mle =\n2/3"),
        ("+ ln", "+\n  ln"),
        (" + ln", "\n + ln"),
        ("mle = 2/3", "mle =\nmle = 2/3\nmle = 2/3"),
    ],
)
def test_files_as_people_save_them(clean, saved):
    file = read_answers(CLEAN.replace(clean, saved), LAYOUT)
    assert (file.answers, file.problems) == (ANSWERS, ())


@pytest.mark.parametrize("typed", ["1:30", "*x", "{a, b}", '"\\theta"', "a = b = 0", "3 # of 4"])
def test_answers_are_taken_as_typed(typed):
    assert read_answers(f"[fish]\nsigma = {typed}", LAYOUT).answers["fish"]["sigma"] == typed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sigam = 4", "no part 'sigam', so 'sigam = 4' is not read. Did you mean 'sigma'?"),
        ("I was not sure of this", "is not read. Write 'part = answer'"),
        ("- not sure of this", "is not read"),
        ("-----", "is not read"),
        ("[fihs]\nsigma = 4", "no exercise [fihs], so the answers under it are not read. Did you"),
    ],
)
def test_a_bad_line_is_named_and_costs_no_other_answer(line, message):
    file = read_answers(CLEAN + line, LAYOUT)
    [problem] = file.problems
    assert (file.answers, problem.line) == (ANSWERS, 7)
    assert message in problem.message


def test_two_different_answers_are_not_chosen_between():
    file = read_answers(CLEAN + "mle = 11", LAYOUT)
    [problem] = file.problems
    assert (file.answers["fish"]["mle"], problem.exercise, problem.part) == ("", "fish", "mle")
    assert "'010' on line 6 and '11' on line 7" in problem.message


def test_a_part_of_two_exercises_needs_its_heading():
    file = read_answers("mle = 1", LAYOUT)
    assert [answers["mle"] for answers in file.answers.values()] == ["", ""]
    assert "not under an exercise" in file.problems[0].message


def test_rich_text_is_named():
    assert "rich text" in read_answers("{\\rtf1\\ansi [fish]\\par}", LAYOUT).problems[0].message


def test_saving_keeps_the_students_own_lines():
    text = "[fish]\n# my note\nmle = 1 +\n 2\nstray words\nmle = 4\n"
    assert (
        with_answer(text, LAYOUT, "fish", "mle", "5") == "[fish]\n# my note\nmle = 5\nstray words\n"
    )


LINES = st.lists(st.sampled_from(CLEAN.splitlines()) | st.text("[]=:#+ \nmlefish1"), max_size=8)


@given(LINES, st.text("[]=:#+ab1 ").map(str.strip).filter(bool))
def test_a_saved_answer_reads_back_and_changes_no_other(lines, typed):
    text = "\n".join(lines)
    expected = read_answers(text, LAYOUT).answers
    expected["fish"]["mle"] = typed
    assert read_answers(with_answer(text, LAYOUT, "fish", "mle", typed), LAYOUT).answers == expected
