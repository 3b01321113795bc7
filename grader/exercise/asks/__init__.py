"""The asks: what a part can derive from the model. Each module lists its own in `ASKS`."""

from importlib import import_module

from grader.exercise.asks.base import Ask
from grader.exercise.asks.function import FunctionAsk
from grader.exercise.compile.estimates import Estimates
from grader.notation.tree import Call, Node

_MODULES = ("likelihood", "derivative", "estimator", "frequentist", "bayes", "em")

ASKS: dict[str, type[Ask]] = {
    ask.name: ask for module in _MODULES for ask in import_module(f"{__name__}.{module}").ASKS
}


def ask_called(tree: Node, estimates: Estimates) -> Ask | None:
    """The ask that an author's `answer` is, if it is just that ask's function."""
    if isinstance(tree, Call) and issubclass(ask := ASKS.get(tree.function, Ask), FunctionAsk):
        return ask.from_call(tree, estimates)
    return None
