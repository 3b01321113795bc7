"""The ask and the kind of answer in docs/architecture.md, added to a copy of the package."""

import json
import re
import shutil
import subprocess
import sys

from tests.test_docs import ROOT, blocks

SPEC = """
title: Odds
data: {N: '~ integers(40, 400)', D: '~ integers(5, 30)'}
model:
  parameters: {p: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, p)
text: There were {{ D }} heads in {{ N }} tosses.
parts:
  mle: {ask: estimate}
  odds: {ask: odds}
  against: {prompt: 'And against?', answer: 1/odds(p)}
  turned: {prompt: 'Turn right by D degrees.', answer: D, kind: bearing}
"""
USE = """
import json
from grader.api import load_exercise
variant = load_exercise("odds.yaml").restore({"values": {"N": 100, "D": 20}, "orders": {}})
tries = [("odds", "0.25"), ("odds", "0.2"), ("against", "4"), ("turned", "380"), ("turned", "200")]
marks = [variant.mark(*each) for each in tries] + [variant.mark("odds", "9", {"mle": "0.9"})]
print(json.dumps([mark.outcome for mark in marks]))
"""


def test_each_is_one_file_and_one_line(tmp_path):
    shutil.copytree(ROOT / "grader", tmp_path / "grader")
    for info, content in blocks(ROOT / "docs" / "architecture.md"):
        if title := re.search(r'title="(.+)"', info):
            (tmp_path / title[1]).write_text(content, encoding="utf-8")
    for package, table, name in [
        ("exercise/asks", "_MODULES", "odds"),
        ("marking/kinds", "DECLARABLE_KINDS", "bearing"),
    ]:
        path = tmp_path / "grader" / package / "__init__.py"
        listed = rf"({table} = \([^)]*?),?\s*\)"
        path.write_text(re.sub(listed, rf'\1, "{name}")', path.read_text("utf-8")), "utf-8")
    (tmp_path / "odds.yaml").write_text(SPEC)

    def python(*arguments):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    outcomes = ["correct", "incorrect", "correct", "correct", "incorrect", "follows"]
    assert json.loads(python("-c", USE)) == outcomes
    preview = python("-m", "grader", "preview", "odds.yaml", "--text")
    assert "Estimate the odds" in preview
    assert "Type a bearing" in preview
