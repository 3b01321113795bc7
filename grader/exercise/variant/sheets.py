"""What one student is shown."""

from dataclasses import replace
from functools import lru_cache

from grader.document.passage import Passage
from grader.document.sheet import Sheet, SheetPart
from grader.exercise.compile.guides import Guides, value_guide
from grader.exercise.compile.plans import FormulaPlan, Plan
from grader.exercise.compile.prepared import Prepared
from grader.exercise.variant.keys import Key, PartKey, make_key
from grader.exercise.variant.variant import Variant
from grader.marking.shape import Shape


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
    """Students who see the same part get the same object, so it is rendered once for them all."""
    prompt = key.fill(part.plan.prompt)
    if isinstance(part.plan, FormulaPlan):
        return _formula_part(part.plan, prompt, guide)
    return _value_part(part.plan, prompt, guide.source, part.shape, part.options)


@lru_cache(maxsize=1024)
def _formula_part(plan: FormulaPlan, prompt: Passage, guide: Passage) -> SheetPart:
    return SheetPart(plan.part.id, prompt, guide, plan.part.points, plan.shape)


@lru_cache(maxsize=1024)
def _value_part(
    plan: Plan, prompt: Passage, note: str, shape: Shape, options: tuple[Passage, ...]
) -> SheetPart:
    guide = value_guide(shape, plan.part.tolerance, note)
    # These decide the number, and a question bank takes the prompt without the guide.
    if said := [*plan.conventions, *[f"({plan.reminder})"] * bool(plan.reminder)]:
        prompt = replace(prompt, source=" ".join([prompt.source.rstrip(), *said]))
    return SheetPart(plan.part.id, prompt, guide, plan.part.points, shape, options)
