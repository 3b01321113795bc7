"""The lines under a prompt that say how to answer it."""

from collections.abc import Sequence, Set

from grader.document.passage import Passage, slot
from grader.document.sheet import part_letter
from grader.inference.model.lags import source_of
from grader.marking.kinds import answer_kind
from grader.marking.shape import Shape, Symbol
from grader.marking.tolerance import Tolerance
from grader.notation.figures import show_exact
from grader.notation.print.latex import latex, latex_name
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Name, Node


def maths(tree: Node) -> str:
    return f"${latex(tree)}$"


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


class Guides:
    """Writes the guides of one exercise in order, saying only once what holds throughout."""

    def __init__(self) -> None:
        self._said: set[object] = set()

    def _is_new(self, point: object) -> bool:
        new = point not in self._said
        self._said.add(point)
        return new

    def formula(
        self, shape: Shape, own_numbers: Set[str], notes: Sequence[str], follow: str
    ) -> Passage:
        sentences = list(notes)
        if shape.up_to:
            what = "positive factor" if shape.up_to == "factor" else "term"
            unknowns = listed([maths(Name(name)) for name in shape.wrt], "or")
            sentences.append(f"You may drop any {what} that does not depend on {unknowns}.")
        if shape.cancelled:
            sentences.append("Cancel any factorials and binomial coefficients.")
        form = answer_kind(shape.kind).guide(shape, str)
        symbols = listed(list(map(self._symbol, shape.symbols)))
        how = [f"{form.removesuffix('.')} in {symbols}." if symbols else form]
        if any(symbol.length for symbol in shape.symbols) and self._is_new("sums"):
            first = next(symbol.name for symbol in shape.symbols if symbol.length)
            sums = "Write a sum over $i$ as `sum(…)`, a product as `prod(…)`"
            how.append(f"{sums}, and one entry as `{first}_1`.")
        own = [s.name for s in shape.symbols if s.name in own_numbers and s.definition is None]
        if own:
            how.append(f"You may put in your numbers for {listed([f'`{n}`' for n in own])}.")
        return Passage(
            "\n\n".join(filter(None, (" ".join([*sentences, follow]).strip(), " ".join(how))))
        )

    def _symbol(self, symbol: Symbol) -> str:
        typed = symbol.name + "_i" * (symbol.length is not None)
        if symbol.definition is not None and not source_of(symbol):
            typed += f" = {plain(symbol.definition)}"
        glosses = [symbol.meaning.rstrip(".")] if symbol.meaning else []
        if latex_name(symbol.name) == f"\\{symbol.name}":
            glosses.insert(
                0, maths(Entry(symbol.name, "i") if symbol.length else Name(symbol.name))
            )
        glosses = [gloss for gloss in glosses if self._is_new((symbol.name, gloss))]
        return f"`{typed}` ({', '.join(glosses)})" if glosses else f"`{typed}`"


def share_in_words(share: float) -> str:
    return {0.5: "half", 1: "all"}.get(share) or f"{show_exact(100 * share, 3)}% of"


def follow_through_guide(share: float, sources: Set[str], earlier: Sequence[str]) -> str:
    """The promise for one part, given the earlier parts that it can follow from."""
    if not (share and sources):
        return ""
    amount = share_in_words(share)
    # Some media letter the parts, and others name them.
    names = [f"({part_letter(n)}) `{part}`" for n, part in enumerate(earlier) if part in sources]
    which = "any earlier part" if 1 < len(names) == len(earlier) else listed(names, "or")
    return f"Correct work from your own wrong answer to {which} earns {amount} the marks."


def precision_guide(tolerance: Tolerance) -> str:
    """No number of figures is enough on the way to every answer, since a difference loses them."""
    return tolerance.sentence + " Round only at the end." * bool(tolerance.promised)


def value_guide(shape: Shape, precision: str, note: str) -> Passage:
    kind, values = answer_kind(shape.kind), list[str]()

    def verbatim(text: str) -> str:
        values.append(text)
        return slot(len(values) - 1)

    form = kind.guide(shape, verbatim)
    sentences = (form, shape.unit and f"The unit is {verbatim(shape.unit)}.", precision, note)
    return Passage(" ".join(filter(None, sentences)), tuple(values))
