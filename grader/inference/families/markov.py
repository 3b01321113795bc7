"""Markov chains on a few states, whose likelihood rests only on the counts of transitions."""

from grader.errors import ExerciseError
from grader.inference.families.categorical import of_counts
from grader.inference.families.factor import Factor, LineScope, adds_to_one, cells_of
from grader.inference.families.family import Distribution
from grader.inference.symbolic.algebra import ONE, ZERO, multiply, power, subtract, tidy
from grader.inference.text.arguments import as_label
from grader.notation.edit import call, free_entries, map_children, number, replace_nodes
from grader.notation.evaluate.exact import tree_of
from grader.notation.functions import COMPARISONS
from grader.notation.tree import Call, Entry, Items, Name, Node, Table
from grader.notation.values import Value, members

MOST_STATES = 9


def chain_factor(now: Node, distribution: Distribution, scope: LineScope) -> Factor | None:
    """For a `choice` or a `bernoulli` that looks at nothing but the state one step back."""
    match distribution.family.name, distribution.arguments:
        case "bernoulli", (p,):
            states: Node = Items((ZERO, ONE))
            row: Node = Items((subtract(ONE, p), p))
        case "choice", (states, row):
            pass
        case _:
            return None
    entries = [entry for entry in free_entries(row) if entry.name not in scope.parameters]
    # `inference/model/lags.py` names x[i] `xnow` and x[i - 1] `xprev`.
    if not isinstance(now, Entry) or [x.name for x in entries] != [now.name[:-3] + "prev"]:
        return None
    labels, before = scope.fixed(states), entries[0]
    if not isinstance(labels, tuple) or len(labels) > MOST_STATES:
        return None
    if stray := {*map(as_label, members(scope.example(Name(before.name))))} - {
        *map(as_label, labels)
    }:
        raise ExerciseError(f"'{min(stray)}' is in the data but not among the states.", "Add it.")
    factors = []
    rows: dict[str, Node] = {}
    for k, label in enumerate(labels, 1):
        state = tree_of(label)
        chances = _simplified(replace_nodes(row, dict[Node, Node]({before: state}).get), scope)
        rows[as_label(label)] = chances
        following = call("where", Name(now.name), Name(before.name), state)
        counts = call("entries", call("counts", following, states))
        if isinstance(chances, Name):
            meaning = f"how often each state follows {as_label(label)}, in the order of the states"
            factors.append(of_counts(scope.vector(counts, f"c{k}", meaning), chances, scope))
            continue
        cells = cells_of(chances, scope)
        if len(cells) != len(labels):
            raise ExerciseError("'choice' needs one probability for each label.")
        digits = [as_label(x) for x in labels]
        if not all(len(x) == 1 and x.isdigit() for x in digits):
            digits = [str(j) for j in range(1, len(labels) + 1)]
        steps = [
            Name(
                scope.define(
                    f"n{digits[k - 1]}{digits[j - 1]}",
                    call("at", counts, number(j)),
                    f"how often {as_label(label)} is followed by {as_label(other)}",
                )
            )
            for j, other in enumerate(labels, 1)
        ]
        signs = (call(">=", x, ZERO) for x in (*steps, *cells))
        density = multiply(*map(power, cells, steps))
        factors.append(Factor(density, conditions=(*signs, adds_to_one(cells)), whole=tuple(steps)))
    return Factor(
        multiply(*(factor.density for factor in factors)),
        conditions=tuple(dict.fromkeys(x for factor in factors for x in factor.conditions)),
        whole=tuple(x for factor in factors for x in factor.whole),
        observed=Name(now.name),
        line=Table(tuple(rows.items())),
    )


def _simplified(tree: Node, scope: LineScope) -> Node:
    """The tree with each condition and position evaluated, where the state fixes it."""
    tree = map_children(tree, lambda child: _simplified(child, scope))
    match tree:
        case Call(function) if function in (*COMPARISONS, "and", "or", "not"):
            return tree if (truth := scope.fixed(tree)) is None else tree_of(truth)
        case Call("if", (test, yes, no)) if (truth := scope.fixed(test)) is not None:
            return yes if truth else no
        case Call("at", (whole, position)) if (place := scope.fixed(position)) is not None:
            return _entry_at(whole, place, scope) or tree
        case Call("+" | "-" | "*" | "/" | "^"):
            return tree if any(isinstance(x, Items) for x in tree.arguments) else tidy(tree)
    return tree


def _entry_at(whole: Node, place: Value, scope: LineScope) -> Node | None:
    rows: dict[str, Node]
    match whole:
        case Table():
            rows = dict(whole.rows)
        case Items(items):
            rows = {str(k): item for k, item in enumerate(items, 1)}
        case Name(name) if name in scope.parameters and name in scope.sizes:
            rows = {str(k): Entry(name, k) for k in range(1, scope.sizes[name] + 1)}
        case _:
            value = scope.fixed(call("at", whole, tree_of(place)))
            return None if value is None else tree_of(value)
    if as_label(place) not in rows:
        cause = f"There is no row '{as_label(place)}' here: they are {', '.join(rows)}."
        raise ExerciseError(cause, "Give one for each state. Lists count from 1.")
    return rows[as_label(place)]
