"""The manual's examples, run in order in a fresh folder a page.

A block with a `title` is written to that file. In a `console` block each `$` line is run, and must
print the lines under it, where `...` stands for anything. A `pycon` block is a doctest.
"""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from grader.exercise.spec.library import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def has_examples(page):
    return any(info.startswith(("console", "pycon")) for info, _ in blocks(page))


def run_console(block):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *expected = example.replace("\\\n", "").splitlines()
        if folder := re.fullmatch(r"cd (\S+)", command):
            os.chdir(folder[1])
            continue
        done = subprocess.run(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == command.endswith("# exits 1"), f"{command}\n{done.stdout}"
        printed = " ".join(done.stdout.split())
        for line in expected:
            pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in line.split("..."))
            assert re.search(pattern, printed), f"{command}\nmissing: {line}\n{done.stdout}"


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for info, content in blocks(page):
        if title := re.search(r'title="(.+)"', info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(content, encoding="utf-8")
        elif info == "console":
            run_console(content)
        elif info == "pycon":
            test = doctest.DocTestParser().get_doctest(content, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    inline = (token.children or [] for token in MarkdownIt().parse(page.read_text("utf-8")))
    targets = [t.attrs.get("href") or t.attrs.get("src") for line in inline for t in line]
    local = [target.partition("#")[0] for target in targets if target and ":" not in target]
    assert [target for target in local if not (page.parent / target).exists()] == []


def test_the_gallery_lists_the_library():
    listed = re.findall(
        r"^\| \[`(.+?)`\].*\| (.+) \|$", (ROOT / "docs/gallery.md").read_text("utf-8"), re.M
    )
    assert listed == [(entry.name, entry.summary) for entry in catalogue()]
