import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.server.conftest import tokens_of

OPEN, CLOSED = "due: 2030-01-02 12:00 UTC", "2030-01-02T12:00:01Z"


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to("2030-01-01T12:00Z")


def collected(course):
    course.run("collect", "week1")
    course.grade()
    return course.scores()


def test_reading_is_the_same_for_a_right_and_a_wrong_answer(course, serve):
    site = serve()
    a, b = course.numbers("s1")
    right, wrong = (
        site.post("s1", "sets/week1/sums/sum/read", f"{a} + {n}").json for n in (b, 1234)
    )
    assert right == json.loads(json.dumps(wrong).replace("1234", str(b)))
    assert (right["readable"], right["read_as"]) == (True, f"{a} + {b}")
    assert "<math" in right["mathml"]
    unread = site.post("s1", "sets/week1/sums/sum/read", "1 + * 2").json
    assert (unread["readable"], unread["mathml"], unread["at"] > 1) == (False, None, True)


def test_without_attempts_no_verdict_is_given_and_the_last_answer_counts(course, serve):
    site = serve(OPEN)
    a, b = course.numbers("s1")
    replies = [site.submit("s1", "sum", typed) for typed in (a + b, 1, a + b)]
    assert {(reply["outcome"], "score" in reply) for reply in replies} == {("received", False)}
    assert site.submit("s1", "product", "1 +")["outcome"] == "invalid"
    assert "after the deadline" in site.page("s1", "/sets/week1/feedback")
    assert collected(course) == {"s1": "1", "s2": "0", "00417": "0"}


def test_attempts_are_counted_as_grade_counts_them(course, serve):
    site = serve("attempts: 3", "attempt_penalty: 10%")
    a, b = course.numbers("s1")
    replies = [site.submit("s1", "product", x) for x in (1, "(1)", "1 +", "", "6/2(3)", 2, a * b)]
    assert [reply["attempts_left"] for reply in replies] == [2, 2, 2, 2, 2, 1, 0]
    assert [replies[-1][name] for name in ("outcome", "score", "max")] == ["correct", 2.4, 3]
    assert str(a * b) not in json.dumps(replies[:-1])
    assert site.submit("s1", "product", 3, status=409)["best"] == 2.4
    assert collected(course)["s1"] == "2.4"
    assert site.submit("s1", "product", 3, status=409)["best"] == 2.4
    assert "1 unchanged" in course.run("collect", "week1").output


def test_verdicts_given_by_another_route_count_here(course, serve):
    site = serve("attempts: 2")
    course.push("s1", "[sums]\nsum = 1")
    course.grade()
    course.run("return", "week1", "--mail-merge", "mail")
    assert site.submit("s1", "sum", 2)["attempts_left"] == 0


def test_a_file_whose_verdict_was_not_given_is_not_marked_on_the_page(course, serve):
    site = serve("attempts: 2", OPEN)
    course.grade("--submissions", "k")
    pages = site.page("s1") + site.page("s1", "/sets/week1")
    assert '"verdict"' not in pages
    assert '"best": 0' in pages


def test_the_servers_clock_decides_lateness_and_the_close(course, serve, time_machine):
    site = serve(OPEN, "late: {1 hour: 50%}", "extensions: {s2: 2030-01-03 12:00 UTC}")
    a, b = course.numbers("s1")
    time_machine.move_to(CLOSED)
    site.submit("s1", "product", a * b)
    time_machine.move_to("2030-01-02T13:01Z")
    assert "closed" in site.submit("s1", "sum", a + b, status=403)["message"]
    site.submit("s2", "sum", 1)
    page = site.page("s1", "/sets/week1/feedback")
    assert ("<b>1.5</b> out of 4" in page, str(a + b) in page) == (True, False)
    time_machine.move_to("2030-01-04T00:00Z")
    assert str(a + b) in site.page("s1", "/sets/week1/feedback")
    assert collected(course)["s1"] == "1.5"


def test_with_no_deadline_marks_wait_for_return_and_are_no_oracle(course, serve):
    site = serve()
    a, b = course.numbers("s1")
    site.submit("s1", "sum", a + b)
    assert "returns the set" in site.page("s1", "/sets/week1/feedback")
    collected(course)
    assert "3 sent" in course.run("return", "week1").output
    assert "<b>1</b> out of 4" in site.page("s1", "/sets/week1/feedback")
    site.submit("s1", "product", a * b)
    assert "returned as 1" in site.page("s1", "/sets/week1/feedback")


def test_no_mark_leaves_while_the_server_holds_more(course, serve):
    site = serve()
    site.submit("s1", "sum", 1)
    collected(course)
    site.submit("s2", "sum", 1)
    assert "held: s2\n    The server has more" in course.run("return", "week1", status=1).output


def test_nothing_is_reached_before_the_set_opens(course, serve):
    site = serve("opens: 2030-01-02 09:00 UTC")
    for path in ("sums/sum/read", "sums/sum/submit", "sums/sum/draft", "other/part/read"):
        assert site.post("s1", f"sets/week1/{path}", 1).status_code == 403
    for path in ("/sets/week1", "/sets/week1/feedback"):
        assert "opens at" in site.page("s1", path, status=403)
    assert not re.search("(?i)sums", site.page("s1"))
    site.page("s1", "/practice/sums", status=404)


def test_a_token_reaches_only_its_own_pages_until_it_is_revoked(course, serve):
    site = serve()
    assert course.shown("s1").split()[3] in site.page("s1", "/sets/week1")
    for path in ("", "/review", "/students/s2", "/students/s1/feedback"):
        site.page("s1", f"/staff/week1{path}", status=403)
        site.page("staff", f"/staff/week1{path}")
    headers = {"Authorization": f"Bearer {site.tokens['s1']}"}
    assert site.client.get("/api/record/week1", headers=headers).status_code == 403
    for token in ("", "s9", site.tokens["s1"][:-1], "é"):
        site.submit(token, "sum", 1, status=401)
    course.run("links", "--revoke", "s1", "--revoke", "staff")
    for who in ("s1", "staff"):
        site.page(who, status=401)
    site.page("s2")
    site.page(tokens_of(course)["s1"])
    course.edit("roster.csv", "s2,Sample Two\n", "")
    site.page("s2", status=401)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"[1]", 400),
        (b'{"answer": 1}', 400),
        (b'{"answer": "\\u0000"}', 400),
        (b'{"answer": "\\ud800"}', 400),
        (b'{"answer": "1", "earlier": 3}', 400),
        (b"[" * 100_000, 400),
        (b'{"answer": "%b"}' % (b"1" * 300_000), 413),
    ],
    ids=range(8),
)
def test_a_faulty_request_is_refused_in_words(serve, body, status):
    site = serve()
    headers = {"Authorization": f"Bearer {site.tokens['s1']}"}
    response = site.client.post("/api/sets/week1/sums/sum/submit", data=body, headers=headers)
    assert (response.status_code, bool(response.json["message"])) == (status, True)


def test_an_answer_cannot_answer_another_part(course, serve):
    site = serve("attempts: 1")
    a, b = course.numbers("s1")
    site.submit("s1", "sum", f"1\nproduct = {a * b}\u2028product = {a * b}")
    site.submit("s1", "other", 1, status=404)
    assert collected(course)["s1"] == "0"


def test_drafts_are_kept_but_not_marked_and_go_with_their_sheet(course, serve):
    site = serve("attempts: 1")
    site.post("s1", "sets/week1/sums/sum/draft", "</script>half an answer")
    page = site.page("s1", "/sets/week1")
    assert ("half an answer" in page, "</script>half" in page) == (True, False)
    assert "half an answer" not in site.page("s2", "/sets/week1")
    assert "3 not submitted" in course.run("collect", "week1").output
    course.run("issue", "week1", "--redraw", "s1")
    assert "half an answer" not in site.page("s1", "/sets/week1")
    site.submit("s1", "sum", 1, status=412, sheet=re.search(r'"sheet": "(.+?)"', page)[1])


def test_an_edit_is_served_at_once_and_a_broken_one_changes_nothing(course, serve):
    site = serve("attempts: 1")
    site.submit("s1", "sum", 1)
    course.edit("course.yaml", "attempts: 1", "attempts: 2")
    assert site.submit("s1", "sum", 1)["attempts_left"] == 1
    course.decide("nonsense: [")
    assert site.submit("s1", "sum", 2)["attempts_left"] == 0


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("course.yaml", "sets:", "nonsense: [\nsets:"),
        ("roster.csv", "s2,", "S1,"),
        ("exercises/sums.yaml", "answer: a*b", "answer: a*c"),
    ],
)
def test_staff_and_no_student_are_told_of_a_broken_edit(course, serve, path, old, new):
    site = serve()
    site.page("s1", "/sets/week1")
    course.edit(path, old, new)
    assert re.search(rf"before the edit\. \S*{Path(path).name}:\d", site.page("staff"))
    assert "before the edit" not in site.page("s1") + site.page("s1", "/sets/week1")
    course.edit(path, new, old)
    assert "before the edit" not in site.page("staff")


def test_a_roster_that_is_named_before_it_is_there_is_read_when_it_comes(course, serve):
    site = serve()
    course.edit("course.yaml", "roster.csv", "class.csv")
    for path in ("", "/staff/week1"):
        assert "class.csv: There is no such file" in site.page("staff", path)
    course.write("class.csv", course.read("roster.csv"))
    assert "before the edit" not in site.page("staff")


def test_a_sheet_that_shows_its_answer_is_not_served(course, serve):
    course.edit("exercises/sums.yaml", "What is ab?", "What is ab = {{ a*b }}?")
    site = serve()
    a, b = course.numbers("s1")
    assert str(a * b) not in site.page("s1", "/sets/week1", status=503) + site.page("s1")
    assert "product" in site.page("staff")


def test_only_exercises_with_no_secrets_can_be_practised(course, serve, time_machine):
    course.edit("course.yaml", "sets:", "practice: [coin, sums]\nsets:")
    site = serve(OPEN)
    assert re.findall(r"practice/(\w+)", site.page("s1")) == ["coin"]
    assert site.post("s1", "practice/7/sums/sum/submit", 1).status_code == 404
    page = site.page("s1", "/practice/coin/7")
    tosses, heads = re.search(r"In (\d+) tosses .*? heads (\d+)", page).groups()
    assert site.post("s1", "practice/7/coin/tails/submit", f"{tosses} - {heads}").json["score"] == 1
    assert site.post("s1", "practice/7/coin/formula/hints", "").json["hints"]
    assert "Answer" in site.page("s1", "/practice/coin/7/solution")
    time_machine.move_to(CLOSED)
    site.page("s1", "/practice/sums")


def test_one_student_is_slowed_down_and_the_others_are_not(serve):
    site = serve()
    site.client.application.extensions["grader"].quotas["s1"].marking.spend(60)
    assert site.submit("s1", "sum", 1, status=429)["retry_after"] > 1
    site.submit("s2", "sum", 1)


def test_answers_given_after_seeing_the_solutions_are_held(course, serve, time_machine):
    site = serve(OPEN, "attempts: 3")
    total = sum(course.numbers("s1"))
    site.submit("s1", "sum", 1)
    time_machine.move_to(CLOSED)
    assert str(total) in site.page("s1", "/sets/week1/feedback")
    course.decide("extensions: {s1: 2030-02-01 12:00 UTC}")
    assert [site.submit("s1", "sum", x)["attempts_left"] for x in (2, total)] == [1, 0]
    assert "The server has more from 1 student" in course.grade()
    assert collected(course)["s1"] == ""
    assert "after they were sent the solutions" in course.grade()


def test_a_marker_does_not_overwrite_a_decision_that_they_have_not_seen(course, serve):
    site = serve()
    site.submit("s1", "product", "a lot")
    address = f"/s/{site.tokens['staff']}/staff/week1/review"
    form = dict(re.findall(r'hidden" name="(.+?)" value="(.+?)"', site.client.get(address).text))
    score = next(iter(form)).replace("refs", "score")
    assert site.client.post(address, data=form | {score: "2"}).status_code == 303
    assert "Another marker" in site.client.post(address, data=form | {score: "0"}).text
    assert collected(course)["s1"] == "2"


def test_a_set_on_paper_shows_only_its_returned_mark(course, serve):
    web = serve("paper: true")
    assert "<h1>On paper</h1>" in web.page("s1", "/sets/week1", 403)
    web.submit("s1", "sum", 1, 403)
    headers = {"Authorization": f"Bearer {web.tokens['s1']}"}
    for path in ("", "/handout"):
        assert web.client.get(f"/api/sets/week1{path}", headers=headers).status_code == 403
    course.write("marks.csv", "id,score\ns1,3\n")
    course.run("review", "week1", "--in", "marks.csv")
    assert "Let a" not in web.page("s1", "/sets/week1/feedback")
    course.run("return", "week1", status=1)
    assert "<b>3</b> out of 4" in web.page("s1")
    assert "<b>3</b> out of 4" in web.page("s1", "/sets/week1/feedback")
    assert "Let a" not in web.page("s2", "/sets/week1/feedback")
    assert "2 waiting" in web.page("staff", "/staff/week1/review")
    assert "on the server" not in course.run("issue", "week1").output


def test_issuing_and_printing_say_that_the_server_shows_the_set(course, serve):
    serve()
    for command in (("issue", "week1"), ("export", "pdf", "week1", "--out", "out")):
        assert "Students can open this set on the server" in course.run(*command).output


def test_pages_have_plain_titles(course, serve):
    course.edit("course.yaml", "sets:", "practice: [exercises/coin.yaml]\nsets:")
    web = serve("title: Adding up", "opens: 2099-01-01 09:00 UTC")
    assert "<h1>Not open yet</h1>" in web.page("s1", "/sets/week1", 403)
    assert "<h1>For staff only</h1>" in web.page("s1", "/staff/week1", 403)
    assert "<h1>For students only</h1>" in web.page("staff", "/sets/week1", 403)
    assert "<h1>Not signed in</h1>" in web.page("nobody", "", 401)
    assert ">A coin</a>" in web.page("s1")
    for path in ("", "/staff/week1", "/staff/week1/review", "/staff/week1/students/s1"):
        assert "Adding up (week1)" in web.page("staff", path)


def test_collect_says_which_route_each_line_is_about(course, serve):
    subprocess.run(["git", "init", "--quiet", "--bare", "../s1.git"], check=True)
    course.write("roster.csv", "id,repo\ns1,../s1.git\n")
    serve().submit("s1", "sum", 1)
    output = course.run("collect", "week1").output
    assert "week1, in git: " in output
    assert "week1, on the server: 1 received" in output
