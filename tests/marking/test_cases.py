"""Every labelled answer gets its verdict, and reads back with the same one."""

import json
from pathlib import Path

import pytest
import yaml

from grader import compare

ANSWERS = Path(__file__).with_name("answers")
VERDICTS = {"+": "correct", "-": "incorrect", "?": "invalid"}
QUESTION_FIELDS = ("reference", "kind", "symbols", "up_to", "wrt", "tolerance")


def labelled(notation):
    questions = yaml.safe_load((ANSWERS / "questions.yaml").read_text(encoding="utf-8"))
    for line in (ANSWERS / f"{notation}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            question = questions[line[1:-1]]
        else:
            yield {**question, "answer": line[2:], "expect": VERDICTS[line[0]]}


def misjudged(cases):
    for case in cases:
        question = {key: case[key] for key in QUESTION_FIELDS if key in case}
        result = compare(answer=case["answer"], **question)
        if result.verdict != case["expect"]:
            yield case["answer"], case["expect"], result.reason
        elif result.read_as and len(result.read_as) < 1000:
            again = compare(answer=result.read_as, **question)
            if again.verdict != result.verdict or not result.latex:
                yield case["answer"], "reads back", result.read_as


@pytest.mark.parametrize("notation", ["plain", "implicit", "latex", "unicode"])
def test_our_labelled_answers(notation):
    cases = list(labelled(notation))
    assert len(cases) > 250
    assert list(misjudged(cases)) == []


def test_cases_with_their_own_questions():
    lines = (ANSWERS / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(misjudged(map(json.loads, lines))) == []
