"""The answer checker's accuracy and speed, beside Math-Verify and plain SymPy, in one run.

pip install math-verify
python benchmarks/checker.py                    the labelled answers in tests/marking/answers
python benchmarks/checker.py CASES.jsonl        cases as for `grader compare --batch`, with labels

Every checker prepares each reference beforehand. Then each answer is read and checked once, and
that is what is timed. The peers have no notion of a domain, a kind or a constant term, so they get
only the reference and the answer; for them, any rejection of an invalid answer counts as right.
"""

import argparse
import gc
import json
import logging
import signal
import statistics
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import math_verify
import sympy
import yaml
from sympy.core.cache import clear_cache
from sympy.parsing.sympy_parser import T, parse_expr

from grader import make_question, mark

ANSWERS = Path(__file__).parents[1] / "tests" / "marking" / "answers"
VERDICTS = {"+": "correct", "-": "incorrect", "?": "invalid"}
QUESTION_FIELDS = ("reference", "kind", "symbols", "up_to", "wrt", "tolerance")
PEER_SECONDS = 2
# Inputs meant to exhaust a checker would only add time-outs to the peers' means.
HOSTILE = ("9^9^9", "10^(10^", "100000000", "9999999", "__", "print(")
LONGEST = 300
# The speed target is set on this group, so it gets more answers: each again with `+ k - k`.
TARGET, COPIES = "scalar formulas, plain", 5

Case = dict[str, Any]
Check = Callable[[str], str]


class Result(NamedTuple):
    seconds: float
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


def reference_text(case: Case) -> str:
    reference = case["reference"]
    if isinstance(reference, dict):
        return ", ".join(f"{label}: {value}" for label, value in reference.items())
    if isinstance(reference, list):
        return ("{%s}" if case.get("kind") == "set" else "[%s]") % ", ".join(map(str, reference))
    return f"{reference} = 0" if case.get("kind") == "equation" else str(reference)


def ours(case: Case) -> Check:
    question = make_question(**{key: case[key] for key in QUESTION_FIELDS if key in case})
    # A question draws its points when first needed, once for a whole class.
    if case.get("symbols"):
        for other in ("abs({})", "{} + 0", "{} = 1 - 1", "ln(-1)"):
            mark(question, other.format(case["reference"]))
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


def measure(prepare: Callable[[Case], Check], cases: list[Case]) -> list[Result]:
    questions = [repr([case.get(key) for key in QUESTION_FIELDS]) for case in cases]
    checks = {key: prepare(case) for key, case in dict(zip(questions, cases, strict=True)).items()}
    # No checker should pay for collections that sweep the objects of the others.
    gc.freeze()
    results = []
    for case, question in zip(cases, questions, strict=True):
        check = checks[question]
        if prepare is not ours:
            clear_cache()
        start = time.thread_time()
        verdict = check(case["answer"])
        seconds = time.thread_time() - start
        should_pass = case["expect"] == "correct"
        right = verdict == case["expect"] or (verdict == "rejected" and not should_pass)
        results.append(Result(seconds, right, verdict == "correct" and not should_pass))
    return results


def report(name: str, cases: list[Case]) -> None:
    print(f"{name}: {len(cases)} answers")
    own = None
    for checker, prepare in CHECKERS.items():
        results = measure(prepare, cases)
        times = [result.seconds for result in results]
        mean, median = statistics.mean(times), statistics.median(times)
        own = own or (mean, median)
        print(
            f"  {checker:<12} right {statistics.mean(x.right for x in results):6.1%}"
            f"  wrongly accepted {sum(x.wrongly_accepted for x in results):3}"
            f"  mean {mean * 1e3:8.3f} ms ({mean / own[0]:4.0f}x)"
            f"  median {median * 1e3:8.3f} ms ({median / own[1]:4.0f}x)",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--only", default="", help="just the groups whose names hold this")
    options = parser.parse_args()
    logging.disable()
    warnings.simplefilter("ignore")
    lines = options.cases.read_text(encoding="utf-8").splitlines() if options.cases else []
    groups = defaultdict(list)
    for case in map(json.loads, lines) if lines else labelled_cases():
        if len(case["answer"]) <= LONGEST and not any(text in case["answer"] for text in HOSTILE):
            groups[group(case)].append(case)
    groups[TARGET] += [
        {**case, "answer": f"{case['answer']} + {k} - {k}"}
        for k in range(2, COPIES + 1)
        for case in groups[TARGET]
    ]
    for name in sorted(groups):
        if options.only in name:
            report(name, groups[name])


if __name__ == "__main__":
    main()
