"""Variants that belong to no student, for an exam room or a question bank."""

from grader.course.config.settings import Course, ProblemSet
from grader.course.config.specs import load_set, parts_by_column
from grader.course.issue.fitness import refuse_unfit
from grader.course.issue.issued import OwnExercise
from grader.exercise.prepared import prepare
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.variant import variant_to_json


class NumberedSet:
    def __init__(self, course: Course, problem_set: ProblemSet) -> None:
        self.problem_set = problem_set
        self.exercises = {name: prepare(each) for name, each in load_set(problem_set).items()}
        self._seed = course.seed
        self.points = {name: part.points for name, part in parts_by_column(self.exercises).items()}
        problem_set.adjustments.check_columns(self.points)
        refuse_unfit(problem_set, self.exercises)

    def variant(self, name: str, use: str, number: int) -> OwnExercise:
        """The same on every export. Each use has its own, so a practice bank gives no exam away."""
        prepared = self.exercises[name]
        # No student's id has a slash, so none of them shares this stream.
        stream = (self._seed, self.problem_set.stored_name, f"{use}/{number}", name)
        unmarked = self.problem_set.adjustments.unmarked_parts(name, prepared.parts)
        stored = variant_to_json(draw_key(prepared, stream, without=unmarked).variant)
        return OwnExercise(name, prepared, stored, unmarked)
