"""LTI 1.3 against a platform on loopback: sign-in, deep linking and passback."""

import html
import re
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt
import pytest
import time_machine
from playwright.sync_api import expect

from grader.course.config.settings import load_course
from grader.platforms.served.accounts import PlatformAccount
from grader.server.lti.passback import Passback
from tests.browser import DESK
from tests.server.conftest import Visits, running, tokens_of
from tests.server.lms import CLAIM, serving
from tests.server.test_browser import ESSAY, look

# lti1p3platform gives PyJWT its keys as text.
pytestmark = pytest.mark.filterwarnings("ignore:Passing a key that is not")

TEACHER = "membership#Instructor"
ROSTER = """\
id,name,email,username
s1,Sample One,one@example.edu,
s2,Sample Two,two@example.edu,
00417,Sample Zoë,zoe@example.edu,zoe
"""


@pytest.fixture
def lms(course, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    with serving() as platform:
        course.write("roster.csv", ROSTER)
        registration = f"lti:\n  issuer: {platform.url}\n  client_id: tool-1\n  course: 2\n"
        course.edit("course.yaml", "sets:", f"{registration}sets:")
        yield platform


class Launches(Visits):
    """A browser's part in a launch. It keeps no cookie."""

    def __init__(self, visits, lms):
        super().__init__(visits.client, visits.tokens)
        self.lms = lms

    def message(self, *who, **about):
        query = dict(parse_qsl(urlsplit(self.lms.login_url(*who, **about)).query))
        onward = self.client.post("/lti/login", data=query)
        assert "Set-Cookie" not in onward.headers
        return self.lms.authorise(dict(parse_qsl(urlsplit(onward.headers["Location"]).query)))

    def launch(self, *who, status=303, **about):
        """Gives the token, or the page if there is no redirect."""
        response = self.client.post("/lti/launch", data=self.message(*who, **about))
        assert response.status_code == status, response.text
        self.landed = response.headers.get("Location")
        return self.landed.split("/")[2] if self.landed else html.unescape(response.text)

    def staff_post(self, path, **form):
        return self.client.post(f"/s/{self.tokens['staff']}{path}", data=form)

    def settle(self, find, **form):
        page = self.page("staff", f"/lti?find={find}").partition('id="accounts"')[2]
        account = re.search(r'name="account" value="(\w+)"', page)[1]
        return self.staff_post("/lti", account=account, **form).status_code


@pytest.fixture
def start(serve, lms):
    def started(*settings):
        site = Launches(serve(*settings), lms)
        lms.add_tool("http://127.0.0.1:9")  # it is never called, as it is handed the keys
        lms.get_registration().set_tool_key_set(site.client.get("/lti/jwks").json)
        site.tool = site.client.application.extensions["lti"]
        site.send = Passback(site.tool).send_changes
        return site

    return started


def later(**delay):
    return time_machine.travel(datetime.now(UTC) + timedelta(**delay))


def due_tomorrow():
    return f"due: {datetime.now(UTC) + timedelta(days=1):%Y-%m-%dT%H:%M:00Z}"


def test_a_session_outlasts_an_exam_and_ends_with_time_revoking_or_the_roster(course, start):
    site = start()
    token = site.launch("11", "S1")
    assert site.landed.endswith("/sets/week1")
    assert "Sample One" in site.page(token, "/sets/week1")
    site.page(token, "/lti", status=403)
    account, ends, signature = token.split("-")
    for changed in (f"{account}-{int(ends) + 1}-{signature}", f"staff-{ends}-{signature}"):
        site.page(changed, status=401)
    with later(hours=23):
        site.submit(token, "sum", 1)
    with later(hours=25):
        assert "your course's page" in site.submit(token, "sum", 2, status=401)["message"]
    staff, other = site.launch("3", role=TEACHER), site.launch("12", "s2")
    assert "Progress in week1" in site.page(staff)
    course.run("links", "--revoke", "s1", "--revoke", "staff")
    course.edit("roster.csv", "s2,Sample Two,two@example.edu,\n", "")
    for ended in (token, staff, other):
        site.page(ended, status=401)
    site.page(site.launch("11", "s1"))


def test_only_a_fresh_message_from_this_platform_and_course_is_taken(start, lms, caplog):
    site = start()

    def status(form):
        return site.client.post("/lti/launch", data=form).status_code

    first, second = site.message("11", "s1"), site.message("11", "s1", life=3600)
    assert status(first | {"state": second["state"]}) == 401
    assert [status(first), status(first)] == [303, 401]
    with later(minutes=11):
        assert status(second) == 401
    claims = jwt.decode(second["id_token"], options={"verify_signature": False})
    header = {"kid": jwt.get_unverified_header(second["id_token"])["kid"]}
    unsigned = jwt.encode(claims, None, "none", header)
    crossed = second["id_token"].rpartition(".")[0] + "." + first["id_token"].rpartition(".")[2]
    for token in (unsigned, crossed, "", "a.b.c", "é"):
        assert status(second | {"id_token": token}) == 401
    for wrong in ({"aud": "other"}, {"azp": "other"}, {"iss": "other"}, {"sub": ""}):
        site.launch("11", "s1", claims=wrong, status=401)
    site.launch("11", "s1", life=-100, status=401)
    site.launch("11", "s1", claims={CLAIM + "version": "1.1"}, status=400)
    assert "course: 9" in site.launch("4", role=TEACHER, context="9", status=403)
    site.launch("11", "s1", context="9", status=403)
    for role in ("institution/person#Instructor", "membership#Mentor"):
        site.launch("11", "s1", role=role, status=403)
    site.launch("11", "s1", linking=True, status=403)
    assert "week9" in site.launch("11", "s1", custom={"set": "week9"}, status=404)
    for query in ({"iss": "http://other"}, {"iss": lms.url, "client_id": "other"}):
        assert site.client.get(f"/lti/login?login_hint=1&{urlencode(query)}").status_code == 403
    lms.change_key()
    site.tool.client._keys_asked -= 10
    assert "Staff" in site.page(site.launch("5", role="membership/Instructor#TeachingAssistant"))
    assert not any(token in caplog.text for token in lms.tokens)


def test_a_launch_for_another_client_or_course_is_logged(start, lms, caplog):
    site = start()
    query = {"iss": lms.url, "login_hint": "1", "client_id": "tool-2\n"}
    assert site.client.get("/lti/login", query_string=query).status_code == 403
    site.launch("11", "s1", claims={"aud": "tool-2"}, status=401)
    site.launch("11", "s1", context="9", status=403)
    assert [line.removeprefix("An LTI launch was refused: ") for line in caplog.messages] == [
        "its client_id is 'tool-2\\n', and course.yaml has 'tool-1'.",
        "it is not for the client_id 'tool-1' of course.yaml.",
        "its course is '9', and course.yaml has ['2'].",
    ]


def test_users_are_matched_by_what_they_cannot_edit_and_staff_settle_the_rest(course, start):
    site = start()
    page = site.launch("20", "x", id_number="s1", status=403)
    assert "<h1>Account not yet matched</h1>" in page
    assert "Forbidden" not in page
    assert "more than one" in site.launch("21", "s1", email="two@example.edu", status=403)
    site.launch("22", "not-zoe", email="zoe@example.edu", status=403)
    first = site.launch("23", "y", email="One@example.edu")
    assert "Another account" in site.launch("24", "s1", status=403)
    assert "Sample One" in site.page(site.launch("23", "s2"))  # now bound, whatever it claims
    assert "May be Sample One (s1), who has another" in site.page("staff", "/lti")
    assert site.settle("User 24", student="s9") == 400
    assert site.settle("User 24", student="s1") == 303
    site.page(first, status=401)
    site.launch("23", "s2", status=403)
    assert "Sample One" in site.page(site.launch("24"))
    course.edit("course.yaml", "  course: 2\n", "  course: [2, 3]\n  match: [id_number]\n")
    assert "Zoë" in site.page(site.launch("25", id_number="00417", context="3"))


def test_canvas_is_matched_by_its_own_numbers_and_never_by_email(course, start, lms):
    issuer = "https://canvas.instructure.com"
    course.edit("course.yaml", f"issuer: {lms.url}", f"issuer: {issuer}")
    assert load_course().lti.token_url == "https://sso.canvaslms.com/login/oauth2/token"
    urls = {"auth_url": "auth", "token_url": "token", "keys_url": "certs"}
    given = "".join(f"  {name}: {lms.url}/mod/lti/{page}.php\n" for name, page in urls.items())
    course.edit("course.yaml", "  course: 2\n", f"  course: 2\n{given}")
    heading = "Student,ID,SIS User ID,SIS Login ID,Section,Email\n"
    course.write("roster.csv", f"{heading}One,71,A1,one,X,1@example.edu\nTwo,72,,two,X,\n")
    lms.get_registration().set_iss(issuer)
    site = start()
    trial = PlatformAccount("trial", "https://moodle.example.edu", "5", "2", {})
    assert site.tool.service.accounts.bind(site.tool.service.accounts.arrive(trial), "71")
    site.launch("a", email="1@example.edu", id_number="72", status=403)
    assert "One" in site.page(site.launch("b", id_number="A1"))
    custom = {"canvas_id": 72, "username": "$Canvas.user.loginId"}
    assert "Two" in site.page(site.launch("c", id_number="$Person.sourcedId", custom=custom))


def test_deep_linking_and_registration(course, start, lms):
    site = start("title: First week")
    page = site.client.post("/lti/launch", data=site.message("3", role=TEACHER, linking=True)).text
    asked = html.unescape(re.search(r'name="asked" value="(.*?)"', page)[1])
    page = site.staff_post("/lti/link", asked=asked, set="week1").text
    signed = re.search(r'name="JWT" value="(.*?)"', page)[1]
    (link,) = lms.validate_deeplinking_resp({"JWT": signed})
    assert link["custom"] == {"set": "week1"}
    assert link["lineItem"] == {"label": "First week", "scoreMaximum": 4}
    claims = jwt.decode(signed, site.client.get("/lti/key.pem").text, ["RS256"], audience=lms.url)
    assert (claims["iss"], claims[CLAIM + "deployment_id"]) == ("tool-1", "7")
    assert {"for": "<this> 'request'"} in claims.values()
    assert site.staff_post("/lti/link", asked="[]").status_code == 400
    site.launch("11", "s1", custom={}, title="First Week")
    assert site.landed.endswith("/sets/week1")
    assert "Your sets" in site.page(site.launch("11", "s1", custom={}))
    query = {"registration_token": "once", "openid_configuration": f"{lms.url}/mod/lti/c.php"}
    assert "client_id: made-by-moodle" in site.client.get("/lti/register", query_string=query).text
    assert lms.registered[0] == "Bearer once"
    assert lms.registered[1]["redirect_uris"] == [f"{lms.tool}/lti/launch"]
    assert site.client.get("/lti/register?registration_token=once").status_code == 400


def test_verdicts_are_sent_as_given_and_a_retry_sends_the_newest(course, start, lms, caplog):
    site, (a, b) = start("attempts: 3"), course.numbers("s1")
    token, idle = site.launch("11", "s1"), site.launch("12", "s2")
    site.submit(idle, "sum", "1 +")
    site.submit(token, "sum", a + b)
    lms.failures = [401, 503]
    site.send()
    site.send()
    assert lms.scores == []
    assert "answered 503" in site.page("staff", "/lti")
    site.submit(token, "product", a * b)
    site.staff_post("/lti")
    site.send()
    site.send()
    assert (lms.history("11"), lms.history("12")) == ([4], ["Pending"])
    assert lms.sent("11")[0]["scoreMaximum"] == 4
    assert "Not yet sent" not in site.page("staff", "/lti")
    site.settle("User 11", nobody="")  # it was not theirs, so it is taken back
    site.send()
    assert lms.history("11") == [4, "NotReady"]
    assert "was not sent" in caplog.text
    assert not any(token in caplog.text for token in lms.tokens)


def test_only_a_column_that_refuses_its_scores_can_be_called_deleted(course, start, lms):
    site = start("attempts: 3")
    site.submit(site.launch("11", "s1"), "sum", 1)
    lms.token_failures, lms.failures = [404, 400], [404, 503, 429, 401]
    offered = []
    for _ in range(6):
        site.staff_post("/lti")
        site.send()
        page = site.page("staff", "/lti")
        assert "Try again now" in page
        offered.append("That link is deleted" in page)
    assert offered == [False] * 5 + [True]
    site.staff_post("/lti", forget=html.unescape(re.search(r'"forget" value="(.*?)"', page)[1]))
    site.send()
    assert lms.scores == []


def test_an_exam_sends_no_mark_until_the_close_and_then_follows_the_record(course, start, lms):
    site, (a, b) = start(due_tomorrow()), course.numbers("s1")
    token, _ = site.launch("11", "s1"), site.launch("12", "s2")
    site.submit(token, "sum", a + b)
    site.send()
    assert (lms.history("11"), lms.history("12")) == (["Pending"], [])
    with later(days=2):
        site.send()
        assert (lms.history("11"), lms.history("12")) == (["Pending", 1], [])
        final = lms.sent("11")[-1]
        assert final["submission"]["submittedAt"][:10] < final["timestamp"][:10]
        course.run("collect", "week1")
        course.grade()
        course.record_returned("s1", "s2")
        site.send()
        assert (lms.history("11"), lms.history("12")) == (["Pending", 1], [0])
        course.edit("exercises/sums.yaml", "answer: a + b,", "answer: a + b, points: 2,")
        course.decide("excused: {s2: ill}")
        site.send()
        assert (lms.history("11"), lms.history("12")) == (["Pending", 1, 2], [0, "NotReady"])


def test_a_written_answer_is_pending_until_it_is_reviewed(course, start, lms):
    course.write("exercises/essay.yaml", ESSAY)
    course.use("exercises/sums.yaml, exercises/essay.yaml")
    site = start("attempts: 2", due_tomorrow())
    token = site.launch("11", "s1")
    site.submit(token, "sum", sum(course.numbers("s1")))
    site.send()
    site.submit(token, "why", "It is above zero.", exercise="essay")
    site.send()
    with later(days=2):
        site.send()
        assert lms.history("11") == [1, "PendingManual"]
        ref = re.search(r'name="refs-(\w+)"', site.page("staff", "/staff/week1/review"))[1]
        site.staff_post("/staff/week1/review", **{f"refs-{ref}": ref, f"score-{ref}": "1.5"})
        site.send()
    assert lms.history("11") == [1, "PendingManual", 2.5]


def test_another_server_waits_its_turn_and_sends_what_a_killed_one_left(course, start, lms):
    site, (a, b) = start("attempts: 3"), course.numbers("s1")
    token, other = site.launch("11", "s1"), Passback(site.tool)
    site.submit(token, "sum", a + b)
    site.send()
    site.submit(token, "product", a * b)
    lms.failures = [500]
    site.send()
    with later(seconds=10):
        other.send_changes()
    assert lms.history("11") == [1]
    with later(seconds=31):  # the first has been killed
        other.send_changes()
        site.send()
    with later(seconds=70):
        site.send()
    assert lms.history("11") == [1, 4]


def test_no_mark_is_sent_for_a_held_student(course, start, lms):
    site, (a, b) = start("attempts: 3"), course.numbers("s1")
    token = site.launch("11", "s1")
    site.submit(token, "sum", a + b)
    site.send()
    course.push("s1", course.read("k/s2/answers.txt"))  # on another student's sheet
    site.send()
    assert lms.history("11") == [1, "Pending"]


def wait_for(condition):
    ends = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < ends
        time.sleep(0.1)


def test_two_servers_on_postgresql_share_logins_and_a_key_and_send_once(course, lms, postgres):
    import psycopg

    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute("CREATE DATABASE lti")
    course.decide("attempts: 3")
    course.issue()
    url, (a, b) = postgres.replace("/postgres?", "/lti?"), course.numbers("s1")
    with ExitStack() as stack:
        command = "serve", "--port", 0, "--database", url, "--jobs", 1
        bases = [stack.enter_context(running(*command))[1] for _ in range(2)]
        lms.add_tool(bases[0])
        tokens = tokens_of(course, bases[0])
        clients = [stack.enter_context(httpx.Client(base_url=base, timeout=60)) for base in bases]
        first, second = (Launches(Visits(client, tokens), lms) for client in clients)
        assert clients[0].get("/lti/jwks").json() == clients[1].get("/lti/jwks").json()
        message = first.message("11", "s1")
        token = clients[1].post("/lti/launch", data=message).headers["Location"].split("/")[2]
        assert clients[0].post("/lti/launch", data=message).status_code == 401
        first.launch("12", "s1", status=403)
        first.submit(token, "sum", a + b)
        wait_for(lambda: lms.scores)
        second.submit(token, "product", a * b)
        wait_for(lambda: 4 in lms.history("11"))
        assert "With a mark: 1" in second.page("staff", "/lti")
    assert lms.history("11") == [1, 4]


def test_the_whole_path_in_another_sites_frame_without_cookies(course, lms, chromium):
    course.decide("attempts: 3")
    course.issue()
    with running("serve", "--port", 0, "--jobs", 1) as (_, address):
        lms.add_tool(address.replace("127.0.0.1", "localhost"))
        tokens = tokens_of(course, lms.tool)
        context = chromium.new_context(viewport=DESK)
        page = context.new_page()
        blocked = {
            "enableThirdPartyCookieRestriction": True,
            "disableThirdPartyCookieMetadata": True,
            "disableThirdPartyCookieHeuristics": True,
        }
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setCookieControls", blocked)

        def framed(*who, **about):
            page.goto(f"{lms.url}/course?{urlencode({'url': lms.login_url(*who, **about)})}")
            return page.frame_locator("iframe")

        frame = framed("3", role=TEACHER, linking=True)
        frame.get_by_label("week1").check()
        frame.get_by_role("button", name="Link").click()
        expect(frame.get_by_text("Linked")).to_be_visible()
        frame = framed("11", "s1", custom=lms.links[0]["custom"])
        frame.get_by_role("textbox").first.fill(str(sum(course.numbers("s1"))))
        frame.get_by_role("button", name="Mark").first.click()
        expect(frame.get_by_text("Best: 1 of 1")).to_be_visible()
        wait_for(lambda: lms.history("11") == [1])
        expect(framed("12", "x", id_number="s2").get_by_text("is not yet matched")).to_be_visible()
        page.goto(f"{lms.tool}/s/{tokens['staff']}")
        page.get_by_role("link", name="Sign-ins").click()
        look(page, "lti")
        page.get_by_role("button", name="This student").click()
        expect(page.get_by_text("No account is waiting")).to_be_visible()
        expect(framed("12", "x").get_by_text("Sample Two")).to_be_visible()
        assert context.cookies() == []
        context.close()
