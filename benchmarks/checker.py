"""The answer checker's accuracy and speed, beside Math-Verify and plain SymPy, in one run.

pip install math-verify
python benchmarks/checker.py                    the labelled answers in tests/marking/answers
python benchmarks/checker.py CASES.jsonl        cases as for `grader compare --batch`, with labels

Each labelled answer stands for several that a class might give: its terms and factors in other
orders, and other spacing. No two are alike, and each is read and checked once. Times are given
without the reading of each reference, as when a class shares it, and with it for the first answer
to each. Whatever a checker leaves until an answer needs it counts as that answer's time.

The peers have no notion of a domain, a kind or a constant term, so they
get only the reference and the answer; for them, any rejection of an invalid answer counts as right.
Math-Verify gets each text between dollar signs, and reads it as LaTeX whatever its notation.
"""

import argparse
import gc
import json
import logging
import re
import signal
import statistics
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import math_verify
import sympy
import yaml
from sympy.parsing.sympy_parser import T, parse_expr

from grader import make_question, mark
from grader.notation.edit import map_children
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Node

ANSWERS = Path(__file__).parents[1] / "tests" / "marking" / "answers"
VERDICTS = {"+": "correct", "-": "incorrect", "?": "invalid"}
QUESTION_FIELDS = ("reference", "kind", "symbols", "up_to", "wrt", "tolerance")
PEER_SECONDS = 2
# Inputs meant to exhaust a checker would only add time-outs to the peers' means.
HOSTILE = ("9^9^9", "10^(10^", "100000000", "9999999", "__", "print(")
LONGEST = 300
ATTEMPTS = 20
# Each checker sees these first, so that none is timed while it loads its modules.
WARM_UP = ("u/2 + ln(v)", "(u + 2*ln(v))/2", "abs(u)^2*exp(-v)", r"\frac{u}{2}", "0.693*u", "w + u")

Case = dict[str, Any]
Check = Callable[[str], str]


class Result(NamedTuple):
    seconds: float
    preparing: float  # the reference's reading, for the first answer to it
    right: bool
    wrongly_accepted: bool


def labelled_cases() -> Iterator[Case]:
    questions = yaml.safe_load((ANSWERS / "questions.yaml").read_text(encoding="utf-8"))
    for path in sorted(ANSWERS.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                question = {**questions[line[1:-1]], "notation": path.stem}
            else:
                yield {**question, "answer": line[2:], "expect": VERDICTS[line[0]]}


def group(case: Case) -> str:
    symbols = case.get("symbols", {})
    if not symbols or case.get("kind") == "equation":
        return "equations" if symbols else "numbers, vectors, tables, sets"
    if any("length" in fields for fields in symbols.values()):
        return "sums over data"
    return f"scalar formulas, {case['notation']}"


def question_fields(case: Case) -> Case:
    return {key: case[key] for key in QUESTION_FIELDS if key in case}


def question_key(case: Case) -> str:
    return repr(question_fields(case))


def reference_text(case: Case) -> str:
    reference = case["reference"]
    if isinstance(reference, dict):
        return ", ".join(f"{label}: {value}" for label, value in reference.items())
    if isinstance(reference, list):
        return ("{%s}" if case.get("kind") == "set" else "[%s]") % ", ".join(map(str, reference))
    return f"{reference} = 0" if case.get("kind") == "equation" else str(reference)


def ours(case: Case) -> Check:
    question = make_question(**question_fields(case))
    # Marking the reference itself works out what every answer to it will need.
    mark(question, reference_text(case))
    return lambda answer: mark(question, answer).verdict


def with_math_verify(case: Case) -> Check:
    gold = math_verify.parse(f"${reference_text(case)}$")

    def check(answer: str) -> str:
        parsed = math_verify.parse(f"${answer.strip('$.')}$", parsing_timeout=PEER_SECONDS)
        equal = math_verify.verify(gold, parsed, timeout_seconds=PEER_SECONDS)
        return "correct" if equal else "rejected"

    return check


def with_sympy(case: Case) -> Check:
    names = {name: sympy.Symbol(name) for name in case.get("symbols", {})}

    def attempt(work: Callable[[], Any]) -> Any:
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(PEER_SECONDS)
        try:
            return work()
        except (Exception, KeyboardInterrupt):  # It evaluates Python, so it can raise anything.
            return None
        finally:
            signal.alarm(0)

    def read(text: str) -> Any:
        return parse_expr(text, dict(names), T[1:7])

    gold = attempt(lambda: read(reference_text(case)))
    return lambda answer: (
        "correct" if attempt(lambda: sympy.simplify(read(answer) - gold) == 0) else "rejected"
    )


CHECKERS = {"grader": ours, "Math-Verify": with_math_verify, "SymPy": with_sympy}


def shuffled(tree: Node, random: Random) -> Node:
    tree = map_children(tree, lambda child: shuffled(child, random))
    if isinstance(tree, Call) and tree.function in ("+", "*"):
        return Call(tree.function, tuple(random.sample(tree.arguments, len(tree.arguments))))
    return tree


def reordered(case: Case, random: Random) -> str:
    if group(case) == "scalar formulas, plain" and case["expect"] != "invalid":
        with suppress(NotationError):
            return plain(shuffled(read_formula(case["answer"], case["symbols"]), random))
    return case["answer"]


def respaced(text: str, random: Random) -> str:
    """With or without spaces around each operator."""
    operator = r"(?<=[\w)!])(?<![0-9][eE]) ?([-+/]|\*(?!\*)) ?(?=[\w(])"
    return re.sub(operator, lambda match: random.choice([match[1], f" {match[1]} "]), text)


def class_answers(cases: list[Case], each: int) -> list[Case]:
    """The cases themselves, then up to `each` - 1 other ways to type each one."""
    random = Random(0)
    found = {(question_key(case), case["answer"]): case for case in cases}
    for _ in range(each - 1):
        for case in cases:
            for _ in range(ATTEMPTS):
                text = respaced(reordered(case, random), random)
                if (question_key(case), text) not in found:
                    found[question_key(case), text] = {**case, "answer": text}
                    break
    return list(found.values())


def measure(prepare: Callable[[Case], Check], cases: list[Case]) -> list[Result]:
    check = prepare({"reference": WARM_UP[0], "symbols": {"u": {}, "v": {"min": 0}}})
    for answer in WARM_UP:
        check(answer)
    # No checker should pay for collections that sweep the objects of the others.
    gc.freeze()
    checks: dict[str, Check] = {}
    results = []
    for case in cases:
        question = question_key(case)
        start = time.thread_time()
        is_first = question not in checks
        if is_first:
            checks[question] = prepare(case)
        ready = time.thread_time()
        verdict = checks[question](case["answer"])
        seconds = time.thread_time() - ready
        should_pass = case["expect"] == "correct"
        right = verdict == case["expect"] or (verdict == "rejected" and not should_pass)
        accepted = verdict == "correct" and not should_pass
        results.append(Result(seconds, (ready - start) * is_first, right, accepted))
    return results


def report(name: str, cases: list[Case]) -> None:
    print(f"{name}: {len(cases)} answers")
    own: dict[str, float] = {}
    for checker, prepare in CHECKERS.items():
        results = measure(prepare, cases)
        right = statistics.mean(result.right for result in results)
        accepted = sum(result.wrongly_accepted for result in results)
        print(f"  {checker}: right {right:.1%}, wrongly accepted {accepted}")
        for label, times in {
            "in a class": [result.seconds for result in results],
            "first, with reference": [x.seconds + x.preparing for x in results if x.preparing],
        }.items():
            line = f"    {label:<22}"
            for average in (statistics.mean, statistics.median):
                seconds = average(times)
                ratio = seconds / own.setdefault(f"{label} {average.__name__}", seconds)
                line += f"  {average.__name__} {seconds * 1e3:8.3f} ms ({ratio:4.0f}x)"
            print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--only", default="", help="just the groups whose names hold this")
    parser.add_argument("--each", type=int, default=10, help="answers made from each case")
    options = parser.parse_args()
    logging.disable()
    warnings.simplefilter("ignore")
    lines = options.cases.read_text(encoding="utf-8").splitlines() if options.cases else []
    groups = defaultdict(list)
    for case in map(json.loads, lines) if lines else labelled_cases():
        if len(case["answer"]) <= LONGEST and not any(text in case["answer"] for text in HOSTILE):
            groups[group(case)].append(case)
    for name in sorted(groups):
        if options.only in name:
            report(name, class_answers(groups[name], options.each))


if __name__ == "__main__":
    main()
