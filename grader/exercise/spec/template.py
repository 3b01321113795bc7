"""Text with `{{ … }}` in it, read once and then filled in for each student.

What stands between the braces is a formula, a `table(…)` or a `plot(…)`. It is never code.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.document.attachments import Attachment, Picture
from grader.document.display import column_table, show, shown_value
from grader.document.markup import lift_pictures, read_markup, spelt_out
from grader.document.passage import SLOT, DataTable, Passage, Shown, slot
from grader.document.plots import LAYERS, plot
from grader.errors import ExerciseError, Place
from grader.exercise.data.formulas import (
    OPERATION_LIMIT,
    charge,
    check_calls,
    placed,
    read_spec_formula,
)
from grader.inference.text.arguments import as_vector
from grader.notation.budget import operation_budget
from grader.notation.edit import free_names, nodes
from grader.notation.print.text import plain
from grader.notation.tree import Call, Items, Label, Name, Node
from grader.notation.values import Value

FIELD_LIMIT = 200

# The innermost pair of braces, so that \frac{{{ a }}}{2} works. {{\rm x}} is LaTeX.
_FIELD = re.compile(r"\{\{(?!\{|\s*\\)((?:(?!\{\{|\}\}).)*)(\}\})?", re.DOTALL)
_STATEMENT = re.compile(r"\{%\s*(for|if|set|include|import|extends|macro)\b")
_BLOCKS = ("table", "plot", *LAYERS)

Evaluate = Callable[[Node], Value]


@dataclass(frozen=True, slots=True)
class Placeholder:
    tree: Node
    place: Place
    inputs: tuple[Node, ...]  # the formulas that are evaluated for it
    make: Callable[[Sequence[Value]], Shown] | None = None  # a picture or file, from their values


@dataclass(frozen=True, slots=True)
class Template:
    source: str
    fields: tuple[Placeholder, ...]
    formulas: tuple[Node, ...]  # whose values a student can read exactly
    trees: tuple[Node, ...]  # all that is evaluated, in plots too
    shown: frozenset[str]
    plotted: frozenset[str]


def read_template(
    text: str,
    names: Collection[str],
    place: Place,
    functions: Collection[str] = ("mle", "map"),
    load: Callable[[str], Attachment] | None = None,
) -> Template:
    fields: list[Placeholder] = []

    def read_field(match: re.Match[str]) -> str:
        # A text of several lines starts on the line below its key.
        below = text.count("\n", 0, match.start()) + text.endswith("\n")
        here = Place(place.path, place.line and place.line + below)
        if not match[2]:
            raise ExerciseError("This '{{' is never closed.", "Add '}}', or write '{ {'.", here)
        if len(fields) == FIELD_LIMIT:
            raise ExerciseError(f"A text may show {FIELD_LIMIT} values.", "Use table(…).", here)
        fields.append(_read_field(match[1], names, here, functions))
        return slot(len(fields) - 1)

    def read_picture(description: str, file: str) -> str:
        assert load is not None
        if not description:
            cause = f"The picture '{file[:60]}' has no text alternative."
            raise ExerciseError(
                cause, "Say what it shows between the [ ], for all who cannot see it."
            )
        if SLOT.search(file):
            cause = "A picture's file is the same for every student."
            raise ExerciseError(cause, "Name one file, or draw the data with {{ plot(…) }}.")
        picture = Picture(load(file), description)
        fields.append(Placeholder(Items(()), place, (), lambda _: picture))
        return slot(len(fields) - 1)

    with placed(place):
        if statement := _STATEMENT.search(text):
            fix = "Show lists with {{ table(x, y) }}, and work values out under 'data'."
            raise ExerciseError(f"A text cannot hold '{statement[0]}'.", fix)
        if SLOT.search(text):
            raise ExerciseError("This text holds private-use characters.", "Delete them.")
        source = _FIELD.sub(read_field, text)
        source = lift_pictures(source, read_picture) if load else source
        read_markup(source)
    return template_of(source, fields)


def template_of(source: str, fields: Sequence[Placeholder]) -> Template:
    formulas = tuple(
        tree for field in fields if not _is(field.tree, "plot") for tree in field.inputs
    )
    trees = tuple(tree for field in fields for tree in field.inputs)
    shown = frozenset(name for tree in formulas for name in _whole_names(tree))
    plots = (field.tree for field in fields if _is(field.tree, "plot"))
    plotted = frozenset(name for tree in plots for name in free_names(tree)) - shown
    return Template(source, tuple(fields), formulas, trees, shown, plotted)


def _is(tree: Node, *functions: str) -> bool:
    return isinstance(tree, Call) and tree.function in functions


def _whole_names(tree: Node) -> Iterator[str]:
    if isinstance(tree, Name):
        yield tree.name
    elif isinstance(tree, Items):
        for item in tree.items:
            yield from _whole_names(item)


def _read_field(
    text: str, names: Collection[str], at: Place, functions: Collection[str]
) -> Placeholder:
    tree = read_spec_formula(text.strip(), names, at, (*functions, *_BLOCKS))
    with placed(at):
        check_calls(tree, {"table": _table, "plot": plot, **LAYERS})
        tree = _with_legible_options(tree)
        inputs = _inputs(tree)
        if any(_is(node, *_BLOCKS) for formula in inputs for node in nodes(formula)):
            raise _misplaced()
    return Placeholder(tree, at, inputs)


def _with_legible_options(tree: Node) -> Node:
    """Headings and axis labels are plain text, so any $LaTeX$ in them is spelt out."""
    if not isinstance(tree, Call) or tree.function not in _BLOCKS:
        return tree
    arguments = tuple(map(_with_legible_options, tree.arguments))
    keywords = tuple((name, _legible(option)) for name, option in tree.keywords)
    return replace(tree, arguments=arguments, keywords=keywords)


def _legible(tree: Node) -> Node:
    if isinstance(tree, Items):
        return Items(tuple(map(_legible, tree.items)))
    return Label(spelt_out(tree.text)) if isinstance(tree, Label) else tree


def _inputs(tree: Node) -> tuple[Node, ...]:
    if not isinstance(tree, Call) or tree.function not in ("table", "plot"):
        return (tree,)
    options = [option for _, option in tree.keywords]
    if tree.function == "table":
        return (*tree.arguments, *options)
    layers = [layer for layer in tree.arguments if isinstance(layer, Call) and _is(layer, *LAYERS)]
    if not layers or len(layers) < len(tree.arguments):
        raise _misplaced()
    for layer in layers:
        options += [*layer.arguments, *(option for _, option in layer.keywords)]
    return tuple(options)


def _misplaced() -> ExerciseError:
    cause = f"A table or a plot stands alone, and a plot is made of {', '.join(LAYERS)}."
    return ExerciseError(cause, "Write it like {{ plot(points(x, y)) }}.")


def fill(template: Template, evaluate: Evaluate) -> Passage:
    """One student's passage, given how to evaluate a formula on their data."""
    if not template.fields:
        return Passage(template.source)

    def charged(tree: Node) -> Value:
        charge(value := evaluate(tree))
        return value

    def shown(field: Placeholder) -> Shown:
        with placed(field.place):
            if field.make:
                return field.make([charged(tree) for tree in field.inputs])
            return _shown(field.tree, charged)

    with operation_budget(OPERATION_LIMIT):
        values = tuple(map(shown, template.fields))
    return Passage(template.source, tuple([_described(value, values) for value in values]))


def _described(value: Shown, values: Sequence[Shown]) -> Shown:
    """A picture's text alternative may show the student's values too."""
    if not isinstance(value, Picture):
        return value
    words = {str(n): text for n, text in enumerate(values) if isinstance(text, str)}
    return replace(value, description=SLOT.sub(lambda x: words.get(x[1], ""), value.description))


def _shown(tree: Node, evaluate: Evaluate) -> Shown:
    if not isinstance(tree, Call) or tree.function not in ("table", "plot"):
        return shown_value(evaluate(tree))
    options = {name: evaluate(option) for name, option in tree.keywords}
    if tree.function == "table":
        options.setdefault("header", tuple(map(plain, tree.arguments)))
        return _table(*map(evaluate, tree.arguments), **options)
    layers = (
        LAYERS[layer.function](
            *map(evaluate, layer.arguments),
            **{name: evaluate(option) for name, option in layer.keywords},
        )
        for layer in tree.arguments
        if isinstance(layer, Call)
    )
    return plot(*layers, **options)


def _table(first: Value, *others: Value, header: Value = (), caption: Value = "") -> DataTable:
    return column_table((first, *others), list(map(show, as_vector(header))), show(caption))
