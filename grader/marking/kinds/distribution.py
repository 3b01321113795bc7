"""A distribution: a family and its parameters, held as `["gamma", 23, 8]`."""

import re
from collections.abc import Sequence

from grader.errors import ExerciseError, did_you_mean
from grader.marking.equivalence.space import NO_SYMBOLS
from grader.marking.kinds.base import ValueKind, Verbatim
from grader.marking.kinds.number import compare_in_order
from grader.marking.reading.chains import refuse_several
from grader.marking.reading.families import FAMILY_NAMES, FamilyName, family_named, parameter_named
from grader.marking.reading.lists import COMMAS, inside_brackets, list_contents, read_entry
from grader.marking.reading.real_value import require_value
from grader.marking.reading.spans import Separator, Span
from grader.marking.shape import Shape
from grader.marking.tolerance import Tolerance
from grader.marking.values import is_real, value_of
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import number, numeric, substitute
from grader.notation.evaluate.exact import tree_of
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.problems import NotationError, Reason
from grader.notation.tree import Call, Items, Label, Node
from grader.notation.values import Value, members

_LINKS = Separator(r"[~∼=≈∝:]|\\(?:sim|approx|propto)(?![a-z])|\bis\b")
_HEDGE = re.compile(r"\b(?:or|not|and)\b")
_ARGUMENTS = Separator(r"(?<!\\)[,;](?:\s*and\b)?|\band\b")
_NAME = r"(?:(?:an?|the)\s+)?([^(\[]{1,60}?)(?:\s+distribution)?"
_CALL = re.compile(rf"{_NAME}\s*((?:\\left\s*)?[(\[].*?)(?:\s+distribution)?", re.DOTALL)
_IN_WORDS = re.compile(rf"{_NAME}(?:,?\s+with\b(?:\s+parameters)?|\s*[,:])\s*(.+)", re.DOTALL)
_KEYWORD = re.compile(r"([^=:]{1,40}?)\s*(?:[=:]|\s(?=[-−]?[\d.]))\s*(.+)", re.DOTALL)
_SUBSCRIPT = re.compile(r"(.+?)_(?:\{([^{}]+)\}|([\d.]+))\s*((?:\\left\s*)?\(.*)?", re.DOTALL)
_DENSITY_OF = re.compile(r"[^\d,;|]{1,20}?(?:(?<!\\);|\||\\mid\b)(.*)", re.DOTALL)
_LISTED = ("beta", "gamma", "inverse_gamma", "normal", "pareto", "student_t")
_MOST_LINKS = 6


class DistributionKind(ValueKind):
    name, noun = "distribution", "a distribution"
    is_numeric = True
    boxes_note = "The boxes name the family, so only its parameters are asked for."

    def from_value(self, value: Value, declared: bool) -> tuple[Value, Shape] | None:
        if not (isinstance(value, tuple) and len(value) > 1 and isinstance(value[0], str)):
            return None
        name, numbers = family_named(value[0]), value[1:]
        # Unless the author says so, a mere letter and some numbers are more likely a set.
        if not (name and all(map(is_real, numbers)) and (declared or name == value[0])):
            return None
        if len(numbers) != len(_parameters(name, len(numbers))):
            raise ExerciseError(f"{_usage(name)} has another number of parameters.")
        name, trees = _canonical(name, [*map(tree_of, numbers)])
        if name != value[0]:
            value = (name, *map(value_of, trees))
        return value, Shape(self.name)

    def guide(self, shape: Shape, verbatim: Verbatim) -> str:
        forms = ", ".join(f"`{_usage(name)}`" for name in _LISTED)
        return (
            f"Type a family with its numbers, in the order of {forms} or `Dirichlet(a1, a2, …)`,"
            " or by name, as in `variance=…`."
        )

    def read(self, span: Span, shape: Shape) -> Node:
        name, arguments, at = _family_and_arguments(span)
        if name == "dirichlet":
            trees = [*map(read_entry, _entries(arguments))]
        else:
            trees = _bound(name, arguments, at)
        name, trees = _canonical(name, trees)
        for tree in trees:
            require_value(tree, NO_SYMBOLS, at)
        return Items((Label(name), *trees))

    def compare_entries(self, answer: Node, reference: Node, tolerance: Tolerance) -> list[Reason]:
        (family, *given), (right_family, *right) = self.items(answer), self.items(reference)
        if family != right_family:
            return [Reason.DIFFERENT]
        return compare_in_order(given, right, tolerance)

    def plain(self, tree: Node) -> str:
        title, arguments = self._named(tree)
        texts = (f"{name}={plain(x)}" if name else plain(x) for name, x in arguments)
        return f"{title}({', '.join(texts)})"

    def latex(self, tree: Node) -> str:
        title, arguments = self._named(tree)
        texts = (rf"\text{{{name}}} = " * bool(name) + latex(x) for name, x in arguments)
        return rf"\operatorname{{{title}}}\left({', '.join(texts)}\right)"

    def _named(self, tree: Node) -> tuple[str, list[tuple[str, Node]]]:
        """A reading names the parameters, so that a scale that was taken for a rate shows."""
        label, *trees = self.items(tree)
        assert isinstance(label, Label)
        family = FAMILY_NAMES[label.text]
        names = [name * (len(name) > 1) for name in family.parameters] or [""] * len(trees)
        return family.title, list(zip(names, trees, strict=True))

    def boxes(self, value: Value) -> list[tuple[str, Value]]:
        name, *numbers = members(value)
        title, names = FAMILY_NAMES[str(name)].title, _parameters(str(name), len(numbers))
        return [(f"{title}: {each}", x) for each, x in zip(names, numbers, strict=True)]

    def framed(self, value: Value, numerals: str) -> str:
        return f"{FAMILY_NAMES[str(members(value)[0])].title}({numerals})"


KIND = DistributionKind()


def _parameters(name: str, count: int) -> list[str]:
    return list(FAMILY_NAMES[name].parameters) or [f"a{k + 1}" for k in range(count)]


def _usage(name: str) -> str:
    return f"{FAMILY_NAMES[name].title}({', '.join(FAMILY_NAMES[name].parameters)})"


def _family_and_arguments(span: Span) -> tuple[str, list[Span], int]:
    """The first link of a chain such as `lambda | x ~ Gamma(23, 8)` that is all that remains."""
    links = span.split(_LINKS)[:_MOST_LINKS]
    for link in links:
        rest = Span(span.source, link.start, span.end).unwrapped()
        if found := _distribution(rest):
            if hedge := _HEDGE.search(span.source, span.start, link.start):
                refuse_several(hedge.start())
            return (*found, rest.start)
    last = links[-1].stripped()
    word = re.match(r"[A-Za-z]+(?=\s*\()", last.text)
    fix = "Write a family and its parameters, as in Gamma(2, 0.5)."
    if word and not family_named(word[0]):
        titles = [family.title for family in FAMILY_NAMES.values()]
        cause = f"'{word[0]}' is not a known family."
        raise NotationError(cause, did_you_mean(word[0], titles, fix), last.start)
    raise NotationError("This is not one distribution.", fix, last.start)


def _distribution(span: Span) -> tuple[str, list[Span]] | None:
    match = span.match(_SUBSCRIPT)
    if match and (name := family_named(match[1])) and "df" in FAMILY_NAMES[name].parameters:
        df = span.group(match, 2 if match[2] else 3)
        if not match[4]:
            return name, [df]
        if inside := inside_brackets(span.group(match, 4)):
            return name, [df, *inside.split(_ARGUMENTS)]
    match = span.match(_CALL)
    if (
        match
        and (name := family_named(match[1]))
        and (inside := inside_brackets(span.group(match, 2)))
    ):
        if density := inside.match(_DENSITY_OF):
            inside = inside.group(density, 1)
        return name, inside.split(_ARGUMENTS)
    match = span.match(_IN_WORDS)
    if match and (name := family_named(match[1])) and not _distribution(span.group(match, 2)):
        return name, span.group(match, 2).split(_ARGUMENTS)
    return None


def _entries(arguments: Sequence[Span]) -> Sequence[Span]:
    """A Dirichlet's parameters, which may be one list."""
    if len(arguments) > 1:
        return arguments
    only = arguments[0].stripped()
    keyword = only.match(_KEYWORD)
    return list_contents(only.group(keyword, 2) if keyword and "=" in only.text else only).split(
        COMMAS
    )


def _bound(name: str, arguments: Sequence[Span], at: int) -> list[Node]:
    """The parameters in the family's order. Those without a name fill the places that are left."""
    family, usage = FAMILY_NAMES[name], f"Write {_usage(name)}."
    given: dict[str, Node] = {}
    unnamed = []
    for argument in (each.unwrapped() for each in arguments):
        match = argument.match(_KEYWORD)
        if match and (found := parameter_named(family, match[1])):
            if found[0] in given:
                raise NotationError(f"The {found[0]} is given twice.", usage, argument.start)
            given[found[0]] = _filled(found[1], {"x": read_entry(argument.group(match, 2))})
        elif match and re.fullmatch(r"\\?[^\W\d][^()+*/-]*\s*=.*", argument.text, re.DOTALL):
            cause = f"{family.title} has no parameter '{match[1]}'."
            raise NotationError(cause, usage, argument.start)
        else:
            unnamed.append(read_entry(argument))
    places = [parameter for parameter in family.parameters if parameter not in given]
    if len(unnamed) != len(places):
        count = len(family.parameters)
        cause = f"{family.title} takes {count} parameter{'s' * (count > 1)}."
        raise NotationError(cause, usage, at, Reason.WRONG_LENGTH)
    given |= {place: _unsquared(family, place, x) for place, x in zip(places, unnamed, strict=True)}
    return [given[parameter] for parameter in family.parameters]


def _unsquared(family: FamilyName, place: str, tree: Node) -> Node:
    """In N(3, 0.5^2) the square is how books show that a variance is meant."""
    match tree:
        case Call("^", (base, exponent)) if exponent == number(2):
            return base if (place, "sqrt(x)") in family.instead.values() else tree
    return tree


def _filled(formula: str, values: dict[str, Node]) -> Node:
    return substitute(formula_tree(formula), values)


def _canonical(name: str, trees: list[Node]) -> tuple[str, list[Node]]:
    """One name for each distribution: Exponential(2) is Gamma(1, 2)."""
    family = FAMILY_NAMES[name]
    if family.case_of:
        values = dict(zip(family.parameters, trees, strict=True))
        return family.case_of[0], [_filled(formula, values) for formula in family.case_of[1:]]
    match name, [*map(numeric, trees)]:
        case "uniform", [0, 1]:
            return "beta", [number(1), number(1)]
        case "dirichlet", [_, _]:
            return "beta", trees
        case "weibull", [1, _]:
            return "gamma", [number(1), _filled("1/x", {"x": trees[1]})]
    return name, trees
