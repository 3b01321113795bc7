"""Build trees, look into them and make changed copies."""

from collections.abc import Callable, Iterator, Mapping

from flint import fmpq

from grader.notation.tree import Call, Entry, Free, Items, Name, Node, Number, Reduction, Table


def number(value: int | fmpq) -> Node:
    """A number as the reader would build it: a minus sign is an operator."""
    exact = fmpq(value) if isinstance(value, int) else value
    return call("neg", Number(-exact)) if value < 0 else Number(exact)


def numeric(tree: Node) -> fmpq | None:
    """The tree's value, if it is a plain number or fraction."""
    if isinstance(tree, Number):
        return tree.value
    if not isinstance(tree, Call) or tree.function not in ("/", "neg"):
        return None
    if tree.function == "neg":
        size = numeric(tree.arguments[0])
        return None if size is None else -size
    top, bottom = tree.arguments
    if isinstance(top, Number) and isinstance(bottom, Number) and bottom.value:
        return top.value / bottom.value
    return None


def unsigned(tree: Node) -> Node:
    """The tree without the minus signs in front of it."""
    while isinstance(tree, Call) and tree.function == "neg":
        tree = tree.arguments[0]
    return tree


def call(function: str, *arguments: Node) -> Call:
    return Call(function, arguments)


def difference(left: Node, right: Node) -> Node:
    """What is zero where `left = right`."""
    zero = number(0)
    return left if right == zero else right if left == zero else call("-", left, right)


def children(tree: Node) -> tuple[Node, ...]:
    if isinstance(tree, Call):
        return (*tree.arguments, *[value for _, value in tree.keywords])
    if isinstance(tree, Reduction):
        return (tree.body, *(tree.limits or ()))
    if isinstance(tree, Items):
        return tree.items
    if isinstance(tree, Table):
        return tuple(value for _, value in tree.rows)
    return ()


def nodes(tree: Node) -> Iterator[Node]:
    """Every node, parents first, from left to right."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        pending += children(node)[::-1]


def map_children(tree: Node, change: Callable[[Node], Node]) -> Node:
    match tree:
        case Call(function, arguments, keywords, at):
            named = tuple([(key, change(value)) for key, value in keywords])
            return Call(function, tuple(map(change, arguments)), named, at)
        case Reduction(function, index, body, limits, at):
            changed = (change(limits[0]), change(limits[1])) if limits else None
            return Reduction(function, index, change(body), changed, at)
        case Items(items):
            return Items(tuple([change(item) for item in items]))
        case Table(rows):
            return Table(tuple([(label, change(value)) for label, value in rows]))
    return tree


def replace_nodes(tree: Node, replacement: Callable[[Node], Node | None]) -> Node:
    """Replace each outermost node for which `replacement` gives a tree, and look no deeper."""
    return replacement(tree) or map_children(tree, lambda child: replace_nodes(child, replacement))


def node_count(tree: Node) -> int:
    return sum(1 for _ in nodes(tree))


def free_names(tree: Node) -> frozenset[str]:
    """The scalars and vectors that the tree needs values for."""
    return _free(tree)[0]


def free_entries(tree: Node) -> tuple[Entry, ...]:
    """The distinct entries whose index no sum in the tree binds, from left to right."""
    return _free(tree)[1]


def _free(tree: Node) -> Free:
    if isinstance(tree, (Call, Reduction)):
        tree.free = tree.free or _free_inside(tree)
        return tree.free
    if isinstance(tree, Name):
        return frozenset([tree.name]), ()
    if isinstance(tree, Entry):
        return frozenset([tree.name]), (tree,) if isinstance(tree.index, str) else ()
    return _free_inside(tree)


def _free_inside(tree: Node) -> Free:
    names: set[str] = set()
    entries: dict[tuple[str, str | int], Entry] = {}
    for position, (inner_names, inner_entries) in enumerate(map(_free, children(tree))):
        # A sum binds its index in its body, which comes first, and not in its limits.
        bound = tree.index if not position and isinstance(tree, Reduction) else ""
        names |= inner_names - {bound} if bound else inner_names
        for entry in inner_entries:
            if entry.index != bound:
                entries.setdefault((entry.name, entry.index), entry)
    return frozenset(names), tuple(entries.values())


def free_indices(tree: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(entry.index) for entry in free_entries(tree)))


def indexed_vectors(tree: Node, index: str) -> tuple[str, ...]:
    """The vectors that `index` runs over."""
    return tuple(dict.fromkeys(entry.name for entry in free_entries(tree) if entry.index == index))


def over_all_entries(tree: Node, has_length: Callable[[str, fmpq], bool]) -> Node:
    """Without the limits of each sum from 1 to a number that is the length of its vectors."""
    tree = map_children(tree, lambda child: over_all_entries(child, has_length))
    match tree:
        case Reduction(function, index, body, (Number(first), Number(last)), at) if first == 1:
            vectors = indexed_vectors(body, index)
            if vectors and all(has_length(name, last) for name in vectors):
                return Reduction(function, index, body, None, at)
    return tree


def uses_index(tree: Node, index: str) -> bool:
    return index in free_indices(tree) or index in free_names(tree)


def substitute(tree: Node, replacements: Mapping[str, Node]) -> Node:
    """Replace names. A vector takes another's name, a list, or a formula for its entry."""
    if isinstance(tree, Name):
        return replacements.get(tree.name, tree)
    if isinstance(tree, Entry) and tree.name in replacements:
        return _entry_of(replacements[tree.name], tree.index)
    if isinstance(tree, Reduction) and tree.index in replacements:
        replacements = {name: new for name, new in replacements.items() if name != tree.index}
    return map_children(tree, lambda child: substitute(child, replacements))


def _entry_of(vector: Node, index: str | int) -> Node:
    if isinstance(vector, Name):
        return Entry(vector.name, index)
    if isinstance(vector, Items):
        if isinstance(index, int):
            return vector.items[index - 1]
        return call("at", vector, Name(index))
    for old in free_indices(vector):
        vector = rename_index(vector, old, index)
    return vector


def rename_index(tree: Node, old: str, new: str | int) -> Node:
    if isinstance(tree, Entry) and tree.index == old:
        return Entry(tree.name, new, tree.at)
    if isinstance(tree, Name) and tree.name == old:
        return Name(new, tree.at) if isinstance(new, str) else number(new)
    bound = tree.body if isinstance(tree, Reduction) and tree.index == old else None
    return map_children(tree, lambda x: x if x is bound else rename_index(x, old, new))
