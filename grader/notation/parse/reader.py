"""Read a formula: scan it, parse it, and check its names and its depth."""

import re
import sys
from collections.abc import Collection

from grader.notation.characters import fold
from grader.notation.edit import children, free_indices, map_children, uses_index
from grader.notation.functions import OF_VECTORS
from grader.notation.parse.answer_calls import entries_of
from grader.notation.parse.calls import SUM_PARTS
from grader.notation.parse.parser import UnexpectedTokenError, parse
from grader.notation.parse.scanner import Scanner, SpecScanner
from grader.notation.parse.tokens import END, ENDS_OPERAND, Token
from grader.notation.parse.vocabulary import SpecVocabulary, Vocabulary
from grader.notation.problems import NotationError, Reason, too_large
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction

DEEPEST_TREE = 450
_LONGEST_CHAIN = 50
_SHALLOW = 50  # levels, and
_SHORT = 300  # tokens, that certainly fit in Python's usual stack
_FRAMES = 10 * DEEPEST_TREE
_NESTING = ("PREFIX", "POWER", "FACTORIAL", "CHOOSE", "NOT")
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")


def read_formula(
    text: str,
    names: Collection[str] | None = None,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
) -> Node:
    """Read an author's formula. Without `names`, every word is taken as a name."""
    scanner = SpecScanner(_fold_outside_quotes(text), SpecVocabulary(names, functions, vectors))
    return read(scanner, 0, len(text))


def read_draw(
    text: str,
    names: Collection[str] | None = None,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
) -> Call:
    """Read `family(…)`, whose first word is the function whatever else it may name."""
    head = re.match(r"\s*(\w+)\s*\(", text)
    if head:
        # The family goes by a name of the same length that nothing inside it can mean.
        stand_in = "_" * len(head[1])
        renamed = text.replace(head[1], stand_in, 1)
        draw = read_formula(renamed, names, {*functions, stand_in}, vectors)
        if isinstance(draw, Call) and draw.function == stand_in:
            return Call(head[1], draw.arguments, draw.keywords, draw.at)
    raise NotationError("'~' must be followed by one distribution.", "Write ~ normal(0, 1).", 0)


def _fold_outside_quotes(text: str) -> str:
    pieces = _QUOTED.split(text)
    return "".join(piece if n % 2 else fold(piece) for n, piece in enumerate(pieces))


def read(scanner: Scanner, start: int, end: int, entrywise: bool = False) -> Node:
    """The tree of a part of the scanner's text. If `entrywise`, a vector stands for its entry."""
    tree, vocabulary = _parsed(scanner, start, end), scanner.vocabulary
    if entrywise and isinstance(vocabulary, Vocabulary):
        tree = vocabulary.calls.entry(tree)
    return _checked(tree, vocabulary, frozenset())


def read_list(scanner: Scanner, start: int, end: int) -> tuple[Node, ...]:
    """The entries of arithmetic on lists, such as `(c(0, 1, 2) + 1)/6`."""
    tree = _parsed(scanner, start, end)
    entries = entries_of(tree, start) or (tree,)
    return tuple(_checked(entry, scanner.vocabulary, frozenset()) for entry in entries)


def _parsed(scanner: Scanner, start: int, end: int) -> Node:
    tokens = scanner.run(start, end)
    vocabulary = scanner.vocabulary
    deep = len(tokens) > _SHALLOW and (_nesting(tokens) > _SHALLOW or len(tokens) > _SHORT)
    if deep:
        # Python's usual limit is too low for a walk over the 100 levels of brackets allowed.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    try:
        tree = parse(tokens, vocabulary.calls)
    except UnexpectedTokenError as error:
        raise _unexpected(tokens, len(tokens) - error.left, scanner.text) from None
    if deep:
        _refuse_deep_tree(tree)
    return (
        vocabulary.calls.with_inner_products(tree) if isinstance(vocabulary, Vocabulary) else tree
    )


def _too_deep(at: int) -> NotationError:
    return too_large("This is nested too deeply.", at)


def _nesting(tokens: list[Token]) -> int:
    """The deepest level, counting `ln ln x`, `x^x^x` and `--x`, which nest without brackets."""
    outer = [0]
    depth = deepest = 0
    last = ""
    for terminal, _, at in tokens:
        if terminal in ("OPEN", "INDEX", "LIMITS", "METHOD"):
            depth += 1 + (terminal == "METHOD")
            outer.append(depth)
        elif terminal == "CLOSE":
            depth = outer.pop() - 1
        elif terminal in _NESTING or (terminal == "SIGN" and last not in ENDS_OPERAND):
            depth += 1
        elif terminal != "VALUE" and terminal != "FUNCTION":
            depth = outer[-1]
        if depth - outer[-1] > _LONGEST_CHAIN or depth > DEEPEST_TREE:
            raise _too_deep(at)
        deepest, last = max(deepest, depth), terminal
    return deepest


def _refuse_deep_tree(tree: Node) -> None:
    level = [tree]
    for _ in range(DEEPEST_TREE):
        level = [child for node in level for child in children(node)]
        if not level:
            return
    raise _too_deep(0)


def _unexpected(tokens: list[Token], position: int, text: str) -> NotationError:
    terminal, _, at = tokens[position]
    if terminal == END and position == 0:
        return NotationError("There is nothing here.", "", None, Reason.EMPTY)
    before, _, start = tokens[position - 1]
    if position and before not in ("VALUE", "CLOSE", "FACTORIAL"):
        shown = text[start:at].strip() or text[start]
        return NotationError(f"Something is missing after '{shown}'.", "Add it.", start)
    if terminal == "COMMA":
        return NotationError("A comma cannot be read here.", "Give one answer.", at)
    return NotationError(f"'{text[at : at + 1]}' cannot be read here.", "", at)


def _checked(tree: Node, vocabulary: Vocabulary | SpecVocabulary, bound: frozenset[str]) -> Node:
    """Check what depends on the sums around it, and read `x_N` as the last entry."""
    typed = isinstance(vocabulary, Vocabulary)
    match tree:
        case Entry(index=index, at=at) | Reduction(index=index, at=at) if (
            index in vocabulary.vectors
        ):
            raise NotationError(f"The vector '{index}' cannot be an index.", "Use i or j.", at)
        case Entry(name, at=at) if name in bound:
            raise NotationError(f"'{name}' is the index of this sum, not a vector.", "", at)
        case Name() if tree.name not in bound:
            _require_declared(tree, vocabulary)
        case Entry(name, str(index), at) if index not in bound and index in vocabulary.scalars:
            if typed or index not in "ij":
                return Call("at", (Name(name, at), Name(index)), (), at)
        case Reduction(function, index, body, limits, at):
            given = Items(limits or ())
            if index in free_indices(given) or (index in bound and uses_index(given, index)):
                fix = "Give the sum another index."
                raise NotationError(f"The limits of '{index}' depend on '{index}' itself.", fix, at)
            ends = [_checked(end, vocabulary, bound) for end in limits or ()]
            body = _checked(body, vocabulary, bound | {index})
            return Reduction(function, index, body, (ends[0], ends[1]) if ends else None, at)
        case Call("at", (Call("sort", (Name(name),)) as ordered, rank)) if (
            name in vocabulary.vectors
        ):
            return Call("at", (ordered, _checked(rank, vocabulary, bound)), (), tree.at)
        case Call("at" | "len" | "quantile", (Name(name) as vector, *rest)) if (
            name in vocabulary.vectors
        ):
            positions = (_checked(position, vocabulary, bound) for position in rest)
            return Call(tree.function, (vector, *positions), (), tree.at)
        case Call(function, at=at) if function in SUM_PARTS or (
            typed and function in OF_VECTORS - {"at"}
        ):
            if function not in vocabulary.functions:
                raise NotationError("This cannot be read outside a sum over a vector.", "", at)
        case Items() | Call("'" | "·") if typed:
            raise NotationError("A list stands where one value should.", "Give one answer.")
    return map_children(tree, lambda child: _checked(child, vocabulary, bound))


def _require_declared(tree: Name, vocabulary: Vocabulary | SpecVocabulary) -> None:
    name = tree.name
    if vocabulary.names is not None and name not in vocabulary.names:
        raise vocabulary.undeclared(name, tree.at)
    if isinstance(vocabulary, Vocabulary) and name in vocabulary.vectors:
        fix = f"Write {name}_i for an entry, or sum({name}_i) for the total."
        raise NotationError(f"'{name}' is a vector.", fix, tree.at)
