"""A variant to practise on: marked at once, with hints and its solution. Nothing is stored."""

import secrets
from collections.abc import Mapping
from functools import cached_property

from grader.document.results import WorkedSolution
from grader.exercise.prepared import Prepared
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.sheets import sheet_of
from grader.notation.precision import thread_safe
from grader.render.documents import Cover, Paper
from grader.render.html import page_html
from grader.render.pages import sheet_page, solution_page
from grader.server import Json
from grader.server.readings import reading_json, verdict_json
from grader.server.refusals import not_found

ACTIONS = "any(read, submit, hints)"  # as a route writes them


def fresh_variant() -> int:
    return 1 + secrets.randbelow(999_999)


class PracticeVariant:
    """The same numbers as `grader practice --variant` gives."""

    @thread_safe
    def __init__(self, prepared: Prepared, variant: str) -> None:
        self._key = draw_key(prepared, ("practice", variant))
        self._sheet = sheet_of(self._key)

    @cached_property
    def _solution(self) -> WorkedSolution:
        return worked_solution(self._key)

    @thread_safe
    def page(self, solved: bool) -> str:
        sheet = self._sheet
        if solved:
            return solution_page(sheet.title, self._solution, sheet.text, sheet.parts)
        return sheet_page(Paper(Cover("", "", ""), (sheet,)))

    @thread_safe
    def act(self, action: str, part: str, typed: str, earlier: Mapping[str, str]) -> Json:
        if part not in self._key.ids:
            raise not_found("part")
        if action == "read":
            return reading_json(typed, self._key.part(part).shape)
        if action == "hints":
            hints = next(each.hints for each in self._solution.parts if each.part == part)
            return {"hints": [str(page_html(hint)) for hint in hints]}
        answers = {name: text.strip() for name, text in {**earlier, part: typed}.items()}
        result = mark_answers(self._key, answers, last=part)[-1]
        example = (result.mark and result.mark.counter_example) or ""
        verdict = verdict_json(result, f"{result.released_message} {example}".strip())
        return verdict | {"score": round(result.score, 4), "max": result.points}
