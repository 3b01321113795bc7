"""Compare the members of two sets: labels as text, and numbers within the tolerance."""

from collections.abc import Callable, Iterator, Sequence

from grader.marking.kinds.labels import label_key
from grader.marking.kinds.numbers import Tolerance, compare_numbers, value_of
from grader.notation.figures import show_number, to_float
from grader.notation.print.text import plain
from grader.notation.problems import Reason
from grader.notation.tree import Constant, Items, Label, Node

_Key = tuple[tuple[str, float], ...]


def compare_sets(answer: Items, reference: Items, tolerance: Tolerance) -> list[Reason]:
    """A reason for each pair of members, once both sets are in one order."""
    if (texts := _label_texts(answer)) and texts == _label_texts(reference):
        return [Reason.EQUAL]
    as_text = all(isinstance(part, Label) for x in reference.items for part in _parts(x))
    sets = [[_read_as(member, as_text) for member in x.items] for x in (answer, reference)]
    spell = _spelling(sets)
    given, right = ([*_in_order(members, spell)] for members in sets)
    if [len(parts) for parts in given] != [len(parts) for parts in right]:
        return [Reason.DIFFERENT]
    reasons = []
    for one, other in zip(sum(given, ()), sum(right, ()), strict=True):
        if isinstance(one, Label) or isinstance(other, Label):
            same = _key([one], spell) == _key([other], spell)
            reasons.append(Reason.EQUAL if same else Reason.DIFFERENT)
        else:
            reasons.append(compare_numbers(one, other, tolerance))
    return reasons


def _label_texts(members: Items) -> set[str]:
    """The text of each member, if all are labels."""
    texts = [member.text for member in members.items if isinstance(member, Label)]
    return set(texts) if len(texts) == len(members.items) else set()


def _parts(member: Node) -> tuple[Node, ...]:
    return member.items if isinstance(member, Items) else (member,)


def _read_as(member: Node, as_text: bool) -> tuple[Node, ...]:
    """Among labels, `2` is a label and "S, a" a pair. Among numbers, `pi` is a number."""
    if as_text:
        texts = [x.text if isinstance(x, Label) else plain(x) for x in _parts(member)]
        key = label_key(",".join(texts))
        return tuple(map(Label, key.split(",") if "," in key.strip(",") else [key]))
    constants = {Label("pi"): Constant("pi"), Label("π"): Constant("pi"), Label("e"): Constant("e")}
    return tuple(constants.get(x, x) if isinstance(x, Label) else x for x in _parts(member))


def _spelling(sets: list[list[tuple[Node, ...]]]) -> Callable[[str], str]:
    """Case matters only for labels that, within one set and position, differ in nothing else."""
    exact: set[str] = set()
    for members in sets:
        seen: dict[tuple[int, str], str] = {}
        for member in members:
            for place, part in enumerate(member):
                if isinstance(part, Label):
                    key = label_key(part.text)
                    if seen.setdefault((place, key.casefold()), key) != key:
                        exact.add(key.casefold())
    return lambda text: key if (key := label_key(text)).casefold() in exact else key.casefold()


def _key(parts: Sequence[Node], spell: Callable[[str], str]) -> _Key:
    return tuple(
        (spell(x.text), 0.0) if isinstance(x, Label) else ("", to_float(value_of(x))) for x in parts
    )


def _in_order(
    members: list[tuple[Node, ...]], spell: Callable[[str], str]
) -> Iterator[tuple[Node, ...]]:
    """Sorted, and with a member that is given twice counted once."""
    distinct = {(_key(member, spell), _exact_values(member)): member for member in members}
    return (distinct[key] for key in sorted(distinct))


def _exact_values(member: tuple[Node, ...]) -> str:
    """Tells apart numbers that are one float."""
    return " ".join(show_number(value_of(x), 40) for x in member if not isinstance(x, Label))
