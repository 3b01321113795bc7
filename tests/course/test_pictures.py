"""Pictures in exercises: every output, what is stored at issue, and what is refused."""

import base64
import json
import re
import struct
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from grader.api import GraderError, load_exercise
from grader.document.safe_svg import safe_svg
from tests.browser import PHONE, accessibility_faults, chromium, open_page, scrolls_sideways

__all__ = ["chromium", "open_page"]

JPEG = Path(__file__).with_name("orange.jpg").read_bytes()
SPEC = """\
title: Net
data: {a: "~ integers(1000, 9999)"}
text: |
  Here a = {{ a }}. To show one, write `![words](file.png)`.

  ![A "network" of $\\theta$ <and> {{ a }} nodes](net.svg)
parts:
  double:
    prompt: 'Find 2a, as in ![a wide bar](<art/wide bar.png> "Title").'
    answer: 2*a
    solution: '![The working](secret.jpg)'
  pick:
    prompt: Which is orange?
    choices: [{text: '![the first](secret2.jpg)', right: true}, '![the second](./net.svg)']
"""


def svg(body, attributes='viewBox="0 0 120 60"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'


def png(width, height, rows=None):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    pixels = (b"\0" + b"\x80" * width) * (rows or height)
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(pixels)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


NET = svg('<circle cx="30" cy="30" r="25" fill="teal"/><text x="70" y="35">Rain</text>')


def embedded(page):
    return [base64.b64decode(data) for data in re.findall(r'src="data:[^,]*,([^"]*)"', page)]


@pytest.fixture
def pictured(course):
    course.write("roster.csv", "id,email\nada,ada@example.org\nbob,bob@example.org\n")
    files = {"net.yaml": SPEC, "net.svg": NET, "art/wide bar.png": png(1500, 40)}
    for name, content in (files | {"secret.jpg": JPEG + b"!", "secret2.jpg": JPEG}).items():
        course.write(f"exercises/{name}", content)
    course.use("net")
    course.issue()
    return course


def test_a_sheet_shows_each_picture_with_its_alternative(pictured, open_page):
    page = open_page(Path("handouts/week1/ada/sheet.html"), PHONE)
    [number] = pictured.numbers("ada")[:1]
    assert page.get_by_alt_text(f'A "network" of θ <and> {number} nodes').is_visible()
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert sorted(widths) == [40, 120, 120, 1500]
    assert not scrolls_sideways(page)
    assert accessibility_faults(page) == []
    assert JPEG + b"!" not in embedded(pictured.read("handouts/week1/ada/sheet.html"))
    assert '[Picture: A "network" of θ' in pictured.shown("ada")
    assert "![words](file.png)" in pictured.shown("ada")


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_was_issued_stands_when_a_file_is_moved_or_changed(pictured, jobs):
    before = pictured.files("handouts")
    Path("exercises/secret.jpg").unlink()
    pictured.write("exercises/net.svg", svg("<text>Changed</text>"))
    assert "keep net.svg, secret.jpg as issued" in pictured.run("issue", "week1").output
    assert pictured.files("handouts") == before
    pictured.decide("solutions: true")
    pictured.grade("--submissions", "k", "--jobs", jobs)
    assert pictured.scores() == {"ada": "2", "bob": "2"}
    assert {JPEG + b"!", safe_svg(NET.encode())} <= set(embedded(pictured.page("ada")))
    pictured.run("init", "../next", "--from", ".")
    assert Path("../next/exercises/secret.jpg").read_bytes() == JPEG + b"!"


def test_a_picture_is_changed_by_a_new_name_or_by_replacing_the_exercise(pictured):
    def sheet():
        return b"".join(embedded(pictured.read("handouts/week1/ada/sheet.html")))

    pictured.write("exercises/new.svg", svg("<text>Renamed</text>"))
    pictured.edit("exercises/net.yaml", "(net.svg)", "(new.svg)")
    pictured.issue()
    assert b"Renamed" in sheet()
    pictured.write("exercises/new.svg", svg("<text>Replaced</text>"))
    pictured.issue("--replace", "net")
    assert b"Replaced" in sheet()


def test_every_export_has_the_pictures(pictured):
    for name in ("pdf", "moodle", "canvas", "gradescope"):
        options = {"pdf": ["--worked"], "gradescope": []}.get(name, ["--variants", 2])
        pictured.run("export", name, "week1", "--out", "out", *options)
    sheet = PdfReader("out/week1-sheets/ada.pdf")
    assert "Rain" in sheet.pages[0].extract_text()
    assert len(sheet.pages[0]["/Resources"]["/XObject"]) >= 2
    question = ElementTree.parse(next(Path("out").glob("*.xml"))).find("question/questiontext")
    used = set(re.findall('src="@@PLUGINFILE@@/([^"]*)" alt="[^"]', question.findtext("text")))
    assert len(used) == 3
    assert {file.get("name") for file in question.iter("file")} == used
    with zipfile.ZipFile("out/week1-canvas-qti.zip") as archive:
        assert sum("picture-" in name for name in archive.namelist()) == 4
    with zipfile.ZipFile("out/week1-autograder.zip") as archive:
        assert archive.read("course/exercises/net/secret2.jpg") == JPEG


def test_an_author_sees_them_in_every_form(pictured):
    spec = "exercises/net.yaml"
    pictured.run("preview", spec, "--no-open")
    assert len(embedded(pictured.read("net-preview.html"))) == 6
    latex = pictured.run("solve", spec, "--latex").output
    assert "alt={The working}]{secret.jpg}" in latex
    assert r"\IfFileExists{net.pdf}" in latex
    said = pictured.run("practice", spec, stdin="").output
    assert b"Rain" in Path(re.search("net.svg is at (.*)", said)[1]).read_bytes()
    assert "'fault'" not in str(json.loads(pictured.run("lint", spec, "--json").stdout))


@pytest.mark.parametrize(
    ("written", "content", "message"),
    [
        ("![](a.png)", png(2, 2), "no text alternative"),
        ("![A](b.png)", png(2, 2), "no file 'b.png'"),
        ("![A](../a.png)", png(2, 2), "outside this exercise's folder"),
        ("![A](%2e%2e/a.png)", png(2, 2), "outside this exercise's folder"),
        ("![A](/a.png)", png(2, 2), "outside this exercise's folder"),
        ("![A](link.png)", png(2, 2), "outside this exercise's folder"),
        ("![A](x.yaml)", png(2, 2), "not a picture"),
        ("![A](https://example.org/a.png)", png(2, 2), "cannot load a picture"),
        ("![A]({{ 1 }}.png)", png(2, 2), "same for every student"),
        ("![A](a.png)", png(2, 2)[:-20], "damaged"),
        ("![A](a.png)", JPEG[:-9], "damaged"),
        ("![A](a.png)", b"GIF89a", "not a PNG, JPEG or SVG"),
        ("![A](a.png)", b"<html/>", "not a PNG, JPEG or SVG"),
        ("![A](a.png)", png(6000, 6000, rows=1), "25 million pixels"),
        ("![A](a.png)", png(2, 2) + bytes(2_000_000), "limit of 2 MB"),
        ("![A](a.png) " * 3, png(2, 2) + bytes(1_900_000), "5 MB in all"),
        ("![A](a.png)", svg('<image href="other.png"/>').encode(), "may load nothing"),
        ("![A](a.png)", svg("<foreignObject>Hi</foreignObject>").encode(), "text in HTML"),
        ("![A](a.png)", svg("<g>" * 200 + "</g>" * 200).encode(), "nests more than"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_picture_that_cannot_be_shown_is_named_with_its_line(tmp_path, written, content, message):
    folder = tmp_path / "exercises"
    folder.mkdir()
    for home in (folder, tmp_path):
        (home / "a.png").write_bytes(content)
    (folder / "link.png").symlink_to(tmp_path / "a.png")
    (folder / "x.yaml").write_text(f"title: X\ntext: '{written}'\nparts: {{p: {{answer: 1}}}}\n")
    with pytest.raises(GraderError, match=f"x.yaml:2: .*{message}"):
        load_exercise(folder / "x.yaml")


@pytest.mark.parametrize(
    "body",
    [
        "<script>bad()</script>",
        '<rect onclick="bad()" ONLOAD="bad()"/>',
        '<a href="javascript:bad()"><rect/></a>',
        '<set attributeName="href" to="bad.png"/>',
        '<x:script xmlns:x="http://www.w3.org/1999/xhtml">bad()</x:script>',
        "<switch><foreignObject><iframe src='bad'>Hi</iframe></foreignObject></switch>",
        "<style>@import 'bad.css'; a { fill: URL( 'bad.svg#a' ) }</style>",
        r"<style>@\import 'bad'; a { fill: u\rl(bad); mask: image-set('bad' 1x) }</style>",
        "<style>a { fill: u<g/>rl(bad) }</style>",
        '<rect fill="url(bad.svg#a)" xml:base="bad/"/>',
        '<linearGradient href="bad.svg#a"/>',
        '<?xml-stylesheet href="bad.css"?>',
    ],
)
def test_an_svg_keeps_its_drawing_and_nothing_that_runs_or_loads(body):
    drawing = '<use href="#a" fill="url(#b)"/><text>A &amp; <a href="bad">B</a></text>'
    clean = safe_svg(svg(body + drawing).encode())
    assert b"bad" not in clean
    assert b'<use xlink:href="#a" fill="url(#b)"></use><text>A &amp; <tspan>B</tspan>' in clean
    assert safe_svg(clean) == clean
