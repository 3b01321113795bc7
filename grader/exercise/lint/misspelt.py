"""Labels that are looked for in data that can never hold them, and so silently count as 0."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.lint.findings import Finding
from grader.exercise.variant.defects import Code
from grader.exercise.variant.keys import Key
from grader.notation.edit import nodes
from grader.notation.tree import Call, Entry, Label, Name, Node

# In these, a label straight after a list is an outcome of that list.
_LOOKUPS = ("count", "probability", "joint", "conditional", "conditional_table", "where", "=", "!=")
_ALIKE = 0.8


def misspelt_labels(keys: Sequence[Key]) -> Iterator[Finding]:
    prepared = keys[0].prepared
    entries = prepared.exercise.data.entries
    chosen = {e.name for e in entries if isinstance(e.tree, Call) and e.tree.function == "choice"}
    formulas = [(entry.tree, entry.place) for entry in entries]
    formulas += [
        (tree, compiled.spec.place)
        for compiled in prepared.parts.values()
        for tree in compiled.trees
    ]
    for tree, place in formulas:
        for name, label in _looked_for(tree):
            seen = _labels_of(name, keys)
            if not seen or label in seen:
                continue
            # A word may be missing from a text on purpose, to show what smoothing is for.
            if name in chosen or get_close_matches(label.lower(), map(str.lower, seen), 1, _ALIKE):
                fix = did_you_mean(label, seen, f"It holds {', '.join(seen[:10])}.")
                error = ExerciseError(f"'{label}' never occurs in '{name}'.", fix, place)
                yield Finding(Code.MISSPELT_LABEL, None, name in chosen, error)


def _looked_for(tree: Node) -> Iterator[tuple[str, str]]:
    for call in nodes(tree):
        if isinstance(call, Call) and call.function in _LOOKUPS:
            for data, outcome in pairwise(call.arguments):
                if isinstance(data, Name | Entry) and isinstance(outcome, Label):
                    yield data.name, outcome.text


def _labels_of(name: str, keys: Sequence[Key]) -> list[str]:
    """The labels in any variant's value of an entry, and those written in the entry itself."""
    values = (key.variant.values.get(name) for key in keys)
    members = [m for value in values for m in (value if isinstance(value, tuple) else (value,))]
    written = (nodes(e.tree) for e in keys[0].prepared.exercise.data.entries if e.name == name)
    members += [node.text for tree in written for node in tree if isinstance(node, Label)]
    return sorted({member for member in members if isinstance(member, str)})
