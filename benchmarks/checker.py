"""The answer checker's accuracy and speed, beside Math-Verify and plain SymPy, in one run.

pip install math-verify
python benchmarks/checker.py                    the labelled answers in tests/marking/answers
python benchmarks/checker.py CASES.jsonl        cases as for `grader compare --batch`, with labels

Every answer is read and checked in each of three rounds. grader remembers no answer, and the peers'
caches are emptied before each round.

- "in a class" is the last round: every answer to a question shares the work on its reference.
- "first answer" is the first round, in which each checker also loads code and draws its points.
- "with reference" adds the reading of each reference to that.

The peers have no notion of a domain, a kind or a constant term, so they
get only the reference and the answer; for them, any rejection of an invalid answer counts as right.
Math-Verify gets each text between dollar signs, and reads it as LaTeX whatever its notation.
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
from grader.notation.figures import read_number

ANSWERS = Path(__file__).parents[1] / "tests" / "marking" / "answers"
VERDICTS = {"+": "correct", "-": "incorrect", "?": "invalid"}
QUESTION_FIELDS = ("reference", "kind", "symbols", "up_to", "wrt", "tolerance")
PEER_SECONDS = 2
# Inputs meant to exhaust a checker would only add time-outs to the peers' means.
HOSTILE = ("9^9^9", "10^(10^", "100000000", "9999999", "__", "print(")
LONGEST = 300
ROUNDS = 3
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


def reference_text(case: Case) -> str:
    reference = case["reference"]
    if isinstance(reference, dict):
        return ", ".join(f"{label}: {value}" for label, value in reference.items())
    if isinstance(reference, list):
        return ("{%s}" if case.get("kind") == "set" else "[%s]") % ", ".join(map(str, reference))
    return f"{reference} = 0" if case.get("kind") == "equation" else str(reference)


def ours(case: Case) -> Check:
    question = make_question(**{key: case[key] for key in QUESTION_FIELDS if key in case})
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


def forget_answers() -> None:
    clear_cache()
    read_number.cache_clear()
    for module in (math_verify.parser, math_verify.grader):
        for member in vars(module).values():
            if hasattr(member, "cache_clear") and "regex" not in member.__name__:
                member.cache_clear()


def measure(prepare: Callable[[Case], Check], cases: list[Case]) -> list[list[Result]]:
    check = prepare({"reference": WARM_UP[0], "symbols": {"u": {}, "v": {"min": 0}}})
    for answer in WARM_UP:
        check(answer)
    checks: dict[str, Check] = {}
    return [one_round(prepare, cases, checks) for _ in range(ROUNDS)]


def one_round(
    prepare: Callable[[Case], Check], cases: list[Case], checks: dict[str, Check]
) -> list[Result]:
    forget_answers()
    # No checker should pay for collections that sweep the objects of the others.
    gc.freeze()
    results = []
    for case in cases:
        question = repr([case.get(key) for key in QUESTION_FIELDS])
        start = time.thread_time()
        if question not in checks:
            checks[question] = prepare(case)
        ready = time.thread_time()
        verdict = checks[question](case["answer"])
        seconds = time.thread_time() - ready
        should_pass = case["expect"] == "correct"
        right = verdict == case["expect"] or (verdict == "rejected" and not should_pass)
        accepted = verdict == "correct" and not should_pass
        results.append(Result(seconds, ready - start, right, accepted))
    return results


def report(name: str, cases: list[Case]) -> None:
    print(f"{name}: {len(cases)} answers")
    own: dict[str, float] = {}
    for checker, prepare in CHECKERS.items():
        results, *_, last = measure(prepare, cases)
        right = statistics.mean(result.right for result in results)
        accepted = sum(result.wrongly_accepted for result in results)
        print(f"  {checker}: right {right:.1%}, wrongly accepted {accepted}")
        for label, times in {
            "in a class": [result.seconds for result in last],
            "first answer": [result.seconds for result in results],
            "with reference": [result.seconds + result.preparing for result in results],
        }.items():
            line = f"    {label:<15}"
            for average in (statistics.mean, statistics.median):
                seconds = average(times)
                ratio = seconds / own.setdefault(f"{label} {average.__name__}", seconds)
                line += f"  {average.__name__} {seconds * 1e3:8.3f} ms ({ratio:4.0f}x)"
            print(line, flush=True)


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
    for name in sorted(groups):
        if options.only in name:
            report(name, groups[name])


if __name__ == "__main__":
    main()
