"""Whether hidden data are fixed by what is shown, as a rate is by the total of unseen times."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
from flint import fmpq

from grader.errors import ExerciseError
from grader.exercise.compile.references import is_real, reals
from grader.exercise.compile.symbols import definitions
from grader.exercise.data.formulas import Values, work_out
from grader.exercise.spec.quantities import method_of, model_calls, replace_model_calls, setting
from grader.exercise.variant.keys import Key
from grader.inference.symbolic.formulas import derivative
from grader.notation.edit import number, substitute
from grader.notation.figures import rational, to_float
from grader.notation.tree import Items, Name, Node
from grader.notation.values import Value

_STEP = fmpq(1, 10**20)
_ENTRIES_TRIED = 30
_FEATURES_LIMIT = 40


def counted_from_sheet(formulas: Sequence[Node], keys: Sequence[Key]) -> set[str]:
    """The hidden numbers that in every variant are a sum of lengths, totals and counts shown."""
    rows = [dict(_features(formulas, key)) for key in keys]
    columns = list(dict.fromkeys(name for row in rows for name in row))[:_FEATURES_LIMIT]
    shown = np.nan_to_num([[1.0, *(row.get(name, 0.0) for name in columns)] for row in rows])
    if len(keys) <= np.linalg.matrix_rank(shown):
        return set()
    found = set()
    for entry in keys[0].prepared.exercise.data.entries:
        values = [key.variant.values[entry.name] for key in keys]
        numbers = [to_float(x) for value in values if is_real(value) for x in reals(value)]
        if len(numbers) == len(keys) and len(set(numbers)) > 1 and _spans(shown, np.array(numbers)):
            found.add(entry.name)
    return found


def _features(formulas: Sequence[Node], key: Key) -> Iterator[tuple[str, float]]:
    for n, tree in enumerate(formulas):
        value = key.value(tree)
        yield f"{n} total", sum(map(to_float, reals(value)))
        members = value.split() if isinstance(value, str) else value
        if isinstance(members, list | tuple | dict):
            yield f"{n} length", len(members)
        if isinstance(value, tuple):
            labels = Counter(member for member in value if isinstance(member, str))
            yield from ((f"{n} count of {label}", count) for label, count in labels.items())


def _spans(columns: np.ndarray, target: np.ndarray) -> bool:
    if not (np.isfinite(columns).all() and np.isfinite(target).all()):
        return False
    scaled = columns / np.maximum(np.abs(columns).max(axis=0, initial=0), 1e-300)
    residual = target - scaled @ np.linalg.lstsq(scaled, target)[0]
    return bool(np.abs(residual).max() <= 1e-8 * np.abs(target).max())


def is_determined(tree: Node, formulas: Sequence[Node], known: Collection[str], key: Key) -> bool:
    """Whether no change in the hidden numbers moves the formula but nothing on the sheet."""
    estimates, values = key.prepared.estimates, key.variant.values
    rules = definitions(key.prepared.exercise)
    free = [name for name in values if name not in known and name not in rules]
    sizes = _sizes(free, key)
    try:
        wanted = replace_model_calls(estimates.closed(tree), lambda call: _scores(call, key))
        seen = map(estimates.closed, formulas)
        trees = (wanted, Items(tuple(formula for formula in seen if not model_calls(formula))))
        here = _outputs(trees, values, key)
        nudged = _nudged(values, [name for name in free if name not in sizes])
        moved = [_outputs(trees, there, key) for there in nudged]
        longer = [_outputs(trees, there, key) for there in _lengthened(values, sizes)]
    except ExerciseError:
        return False
    if not moved or any(list(map(len, there)) != list(map(len, here)) for there in moved):
        return False
    if any(shown == here[1] and target != here[0] for target, shown in longer):
        return False
    targets, columns = (np.array([_slopes(here[n], there[n]) for there in moved]) for n in (0, 1))
    return bool(targets.any()) and all(_spans(columns, target) for target in targets.T)


def _slopes(here: Sequence[fmpq], there: Sequence[fmpq]) -> list[float]:
    return [to_float((after - before) / _STEP) for before, after in zip(here, there, strict=True)]


def _sizes(hidden: Sequence[str], key: Key) -> dict[str, list[str]]:
    """Each hidden entry that is the length of hidden lists, with those lists."""
    samples = key.prepared.exercise.samples

    def lists(size: str) -> list[str]:
        return [
            name
            for name in hidden
            if all(isinstance(v := data[name], tuple) and len(v) == data[size] for data in samples)
        ]

    return {size: found for size in hidden if (found := lists(size))}


def _lengthened(values: Values, sizes: Mapping[str, list[str]]) -> Iterator[Values]:
    """The data with a 0 added, which keeps totals, and with all twice over, which keeps means."""
    for size, names in sizes.items():
        lists = {name: value for name in names if isinstance(value := values[name], tuple)}
        for twice in (False, True):
            longer = {name: value + (value if twice else (0,)) for name, value in lists.items()}
            yield {**values, **longer, size: len(longer[names[0]])}


def _scores(call: Node, key: Key) -> Node:
    """What an estimate with no formula rests on: the slopes of the log-likelihood, anywhere."""
    (call,) = model_calls(call)
    model = key.prepared.estimates.model(setting(call, "given"))
    slopes = Items(tuple(derivative(model, method_of(call), Name(name)) for name in model.names))
    return substitute(slopes, dict.fromkeys(model.names, number(fmpq(37, 100))))


def _nudged(values: Values, names: Sequence[str]) -> Iterator[Values]:
    for name in names:
        value = values[name]
        entries: tuple[Value, ...] = value if isinstance(value, tuple) else (value,)
        for n, entry in enumerate(entries[:_ENTRIES_TRIED]):
            if not isinstance(entry, str | tuple | dict):
                changed = (*entries[:n], entry + _STEP, *entries[n + 1 :])
                yield {**values, name: changed if isinstance(value, tuple) else changed[0]}


def _outputs(trees: Sequence[Node], data: Values, key: Key) -> list[list[fmpq]]:
    exercise = key.prepared.exercise
    values = dict(data)
    for name, formula in definitions(exercise).items():
        values[name] = work_out(formula, values, exercise.text_place)
    if exercise.model is not None:
        values.update(exercise.model.values(values))
    return [list(map(rational, reals(work_out(t, values, exercise.text_place)))) for t in trees]
