"""A student's and a marker's whole path, in Chromium."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import DESK, PHONE, accessibility_faults, scrolls_sideways
from tests.server.conftest import running, tokens_of

ESSAY = """\
title: In words
data: {a: "~ integers(11, 99)"}
text: Let a = {{ a }}.
parts:
  sign: {prompt: Its sign., shuffle: false, choices: [{text: Plus, right: true}, {text: Minus}]}
  why: {prompt: Say why., kind: written, points: 2, rubric: Mentions zero.}
"""

expect.set_options(timeout=30_000)


@pytest.fixture
def browse(chromium):
    """Open an address on a new device. The test fails on a script's error or a foreign request."""
    contexts, faults = [], []

    def open_page(address, viewport=DESK):
        contexts.append(context := chromium.new_context(viewport=viewport))
        origin = address.partition("/s/")[0]
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda r: r.url.startswith((origin, "data:")) or faults.append(r.url))
        page = context.new_page()
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def look(page, name):
    """GRADER_SCREENSHOTS names a folder in which to keep a picture of each screen."""
    for size, viewport in (("phone", PHONE), ("desk", DESK)):
        page.set_viewport_size(viewport)
        assert not scrolls_sideways(page)
        if folder := os.environ.get("GRADER_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{size}.png"), full_page=True)
    assert accessibility_faults(page) == []


def part(page, name):
    return page.locator(f"[data-part={name}]")


def answer(page, name, text):
    part(page, name).locator("textarea").fill(str(text))
    page.keyboard.press("Enter")


def test_from_a_students_link_to_their_feedback(course, browse):
    course.write("exercises/essay.yaml", ESSAY)
    course.use("coin, essay")
    course.decide("attempts: 2", "attempt_penalty: 25%")
    course.issue()
    tosses, heads = course.numbers("s1")
    with running("serve", "--port", 0, "--jobs", 1) as (_, address):
        links = {who: f"{address}/s/{token}" for who, token in tokens_of(course, address).items()}
        page = browse(links["s1"])
        page.get_by_role("link", name="week1").click()
        part(page, "formula").locator("textarea").fill("D/(N")
        expect(part(page, "formula").locator(".reading mark")).to_be_visible()
        answer(page, "formula", r"\frac{N}{D}")
        expect(part(page, "formula").locator(".reading mfrac")).to_be_visible()
        expect(part(page, "formula")).to_contain_text("1 attempt left")
        page.context.set_offline(True)
        answer(page, "formula", "D/N")
        expect(page.get_by_role("alert")).to_contain_text("no connection")
        page.context.set_offline(False)
        expect(part(page, "formula")).to_contain_text("0.75 out of 1")
        expect(page.get_by_role("alert")).to_be_hidden()
        part(page, "sign").get_by_role("radio").first.check()
        part(page, "sign").get_by_role("button", name="Mark").click()
        part(page, "why").locator("textarea").fill("It is above <b>zero</b>.\n\n# So it is.")
        with page.expect_response(lambda response: "/tails/draft" in response.url):
            part(page, "tails").locator("textarea").fill(f"{tosses} - {heads}")
        expect(part(page, "why")).to_contain_text("Handed in")
        with page.expect_response(lambda response: "/best/draft" in response.url):
            part(page, "best").locator("textarea").fill("1/2 +* 3")
        expect(part(page, "best").locator("mark")).to_be_visible()
        look(page, "sheet")

        phone = browse(page.url, PHONE)
        expect(part(phone, "tails").locator("textarea")).to_have_value(f"{tosses} - {heads}")
        part(phone, "tails").get_by_role("button", name="Mark").click()
        expect(phone.get_by_role("status")).to_contain_text("Marks so far: 2.75")

        with phone.expect_response(lambda response: "/best/draft" in response.url):
            part(phone, "best").locator("textarea").fill("1/3")
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(part(page, "best").locator("textarea")).to_have_value("1/3")
        expect(part(page, "tails")).to_contain_text("1 out of 1")

        marker = browse(links["staff"])
        look(marker, "staff")
        marker.get_by_role("link", name="Progress in week1").click()
        look(marker, "progress")
        marker.get_by_role("link", name="Review their answers").click()
        expect(marker.locator("blockquote")).to_contain_text("It is above <b>zero</b>.")
        marker.get_by_label("Score out of 2").fill("3")
        marker.get_by_label("Comment for the student").fill("Nearly.")
        marker.get_by_role("button", name="Save decisions").click()
        expect(marker.get_by_role("alert")).to_contain_text("more than the 2")
        look(marker, "review")
        marker.get_by_label("Score out of 2").fill("1.5")
        marker.get_by_role("button", name="Save decisions").click()
        expect(marker.locator("main")).to_contain_text("Nothing here needs a person")
        marker.goto(f"{links['staff']}/staff/week1/students/s1")
        expect(marker.locator(".total")).to_have_text("4.25 out of 7")
        look(marker, "history")

        course.run("collect", "week1")
        course.grade()
        assert course.scores()["s1"] == "4.25"
        course.run("return", "week1")
        phone.goto(links["s1"])
        look(phone, "home")
        phone.get_by_role("link", name="Feedback on week1").click()
        expect(phone.locator(".total")).to_have_text("4.25 out of 7")
        expect(phone.locator("main")).to_contain_text("Nearly.")
        look(phone, "feedback")


def test_answering_a_handout_alone(course, browse):
    course.issue()
    with running("answer", "handouts/week1/s1", "--web") as (_, address):
        page = browse(address)
        answer(page, "sum", "2^10")
        expect(part(page, "sum")).to_contain_text("Saved")
        expect(part(page, "sum").locator("msup")).to_be_visible()
        assert "sum = 2^10" in course.read("handouts/week1/s1/answers.txt")
        look(page, "alone")
        assert page.request.get(address[:-1]).status == 401


def test_practising_alone(course, browse):
    with running("practice", "exercises/coin.yaml", "--web", "--variant", "x 1") as (_, address):
        page = browse(address)
        answer(page, "formula", "N/D")
        expect(part(page, "formula")).to_contain_text("0 out of 1")
        part(page, "formula").get_by_role("button", name="Hint").click()
        expect(part(page, "formula").locator(".hints > div")).to_have_count(1)
        look(page, "practice")
        page.get_by_role("link", name="worked solution").click()
        look(page, "solution")
        page.get_by_role("link", name="Your answers").click()
        expect(part(page, "formula").locator("textarea")).to_have_value("N/D")
