"""The asks: what a part can derive from the model. Each module lists its own in `ASKS`."""

from importlib import import_module

from grader.exercise.asks.base import Ask

_MODULES = ("likelihood", "derivative", "estimator", "frequentist", "bayes", "em")

ASKS: dict[str, type[Ask]] = {
    ask.name: ask for module in _MODULES for ask in import_module(f"{__name__}.{module}").ASKS
}
