"""What one student is shown."""

from grader.exercise.guides import value_guide
from grader.exercise.keys import Key, PartKey, make_key
from grader.exercise.passage import Passage, joined
from grader.exercise.plans import FormulaPlan
from grader.exercise.prepared import Prepared
from grader.exercise.sheet import Sheet, SheetPart
from grader.exercise.variant import Variant


def make_sheet(prepared: Prepared, variant: Variant) -> Sheet:
    return sheet_of(make_key(prepared, variant))


def sheet_of(key: Key) -> Sheet:
    """The sheet that goes with a key, which has already worked out the form of each answer."""
    exercise = key.prepared.exercise
    parts = tuple(_part(key, part) for part in key.parts)
    return Sheet(exercise.name, exercise.title, key.fill(exercise.text), parts)


def _part(key: Key, part: PartKey) -> SheetPart:
    plan = part.plan
    prompt = key.fill(plan.prompt)
    if isinstance(plan, FormulaPlan):
        guide = plan.guide
    else:
        guide = value_guide(part.shape, part.tolerance, plan.notes)
        # These decide the number, so they must go wherever the prompt goes without its guide.
        if plan.conventions:
            prompt = joined([prompt, Passage(" ".join(plan.conventions))], " ")
    return SheetPart(part.id, prompt, guide, part.points, part.shape, part.options)
