"""The wrong methods that follow from a model: other estimators, and other models."""

from collections.abc import Collection, Iterator

from grader.errors import ExerciseError
from grader.exercise.asks.base import RightAnswer
from grader.exercise.spec.exercise import Concern, Mistake
from grader.exercise.spec.model_calls import is_model_call
from grader.exercise.wrong_methods import averages, lines, models, posteriors
from grader.notation.problems import NoValueError

WRONG_METHODS = (*models.METHODS, *posteriors.METHODS, *lines.METHODS, *averages.METHODS)


def wrong_methods(key: RightAnswer, caught: Collection[str]) -> Iterator[Mistake]:
    """Those that apply to this key. The ids in `caught` lose the marks of an earlier part."""
    for method in WRONG_METHODS if key.estimates.exercise.model else ():
        try:
            wrong = method.rule(key)
        except (ExerciseError, NoValueError):
            # The wrong method may not be derivable, and that must not break the right one.
            continue
        if wrong is not None and wrong != key.tree:
            is_sequel = method.id in caught and not is_model_call(key.tree)
            concern = Concern.MINOR if is_sequel else method.concern
            yield Mistake(method.id, method.title, method.message, wrong, concern=concern)
