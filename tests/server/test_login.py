import pytest

from tests.server.conftest import running, tokens_of


@pytest.fixture(autouse=True)
def own_computer(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "grader.platforms.served.client.user_config_path", lambda *_, **__: tmp_path / "config"
    )
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_a_student_fetches_answers_and_submits_from_the_terminal(course, tmp_path):
    course.decide("attempts: 2", "attempt_penalty: 10%")
    course.issue()
    a, b = course.numbers("s1")
    mine = tmp_path / "week1"
    with running("serve", "--port", 0, "--jobs", 1) as (_, address):
        link = f"{address}/s/{tokens_of(course, address)['s1']}"
        assert "not known here" in course.run("login", link[:-1], status=1).output
        assert "week1: 0 of 2 parts" in course.run("login", f"{link}/sets/week1").output
        output = course.run("answer", mine, stdin=f"{a + b}\n7\n").output
        assert "Correct, 1/1." in output
        assert "Incorrect, 0/3." in output
        assert "1 attempt left" in output
        assert (mine / "sheet.html").read_bytes() == course.files("handouts")[
            "handouts/week1/s1/sheet.html"
        ]
        course.edit(mine / "answers.txt", "product = 7", f"product = {a * b}")
        assert "product: Correct, 2.7/3." in course.run("submit", mine).output
        assert "Your best is 2.7/3" in course.run("submit", mine).output
        course.answer("s1", "product", "7", folder="handouts/week1")
        course.run("answer", "handouts/week1/s1", stdin=":quit\n")
        caught_up = course.read("handouts/week1/s1/answers.txt")
        assert (f"sum = {a + b}" in caught_up, f"product = {a * b}" in caught_up) == (True, True)
        course.run("answer", "handouts/week1/s2", stdin="1\n")
    assert "NOT handed in: sums/sum" in course.run("answer", mine, stdin="5\n").output
    assert "NOT handed in" in course.run("submit", mine, status=1).output
    course.run("collect", "week1")
    course.grade()
    assert course.scores() == {"s1": "3.7", "s2": "0", "00417": "0"}
    course.run("login", "--forget")
    assert "not in a git repository" in course.run("submit", mine, status=1).output


def test_a_set_is_found_by_its_title(course):
    course.decide("title: Adding up")
    course.issue()
    with running("serve", "--port", 0, "--jobs", 1) as (_, address):
        course.run("login", f"{address}/s/{tokens_of(course, address)['s1']}")
        assert "week1: Adding up" in course.run("answer", "Adding", status=1).output
        assert "Fetched week1 into week1" in course.run("answer", "adding up", stdin="").output


def test_what_is_no_link_is_refused(course):
    assert "not a link" in course.run("login", "example.org", status=1).output
