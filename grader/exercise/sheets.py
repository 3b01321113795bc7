"""What one student is shown."""

from dataclasses import replace
from functools import lru_cache

from grader.exercise.guides import Guides, value_guide
from grader.exercise.keys import Key, PartKey, make_key
from grader.exercise.passage import Passage
from grader.exercise.plans import FormulaPlan
from grader.exercise.prepared import Prepared
from grader.exercise.sheet import Sheet, SheetPart
from grader.exercise.variant import Variant


def make_sheet(prepared: Prepared, variant: Variant) -> Sheet:
    return sheet_of(make_key(prepared, variant))


def sheet_of(key: Key) -> Sheet:
    """The sheet that goes with a key, which has already worked out the form of each answer."""
    exercise, fixed = key.prepared.exercise, _fixed_wording(key.prepared)
    parts = tuple(_part(key, part, fixed[part.id]) for part in key.parts)
    return Sheet(exercise.name, exercise.title, key.fill(exercise.text), parts)


@lru_cache(maxsize=256)
def _fixed_wording(prepared: Prepared) -> dict[str, Passage]:
    """What is the same for all: a formula's whole guide, and for other parts how theirs ends."""
    guides = Guides()
    wording = {}
    for part_id, plan in prepared.plans.items():
        follow = guides.follow_through(plan.part.follow_through) if plan.sources else ""
        if isinstance(plan, FormulaPlan):
            notes = filter(None, (plan.reminder, *plan.conventions))
            wording[part_id] = guides.formula(plan.shape, plan.own_numbers, list(notes), follow)
        else:
            wording[part_id] = Passage(follow)
    return wording


def _part(key: Key, part: PartKey, guide: Passage) -> SheetPart:
    plan = part.plan
    prompt = key.fill(plan.prompt)
    if not isinstance(plan, FormulaPlan):
        guide = value_guide(part.shape, part.tolerance, guide.source)
        # These decide the number, and a question bank takes the prompt without the guide.
        if said := [*plan.conventions, *[f"({plan.reminder})"] * bool(plan.reminder)]:
            prompt = replace(prompt, source=" ".join([prompt.source.rstrip(), *said]))
    return SheetPart(part.id, prompt, guide, part.points, part.shape, part.options)
