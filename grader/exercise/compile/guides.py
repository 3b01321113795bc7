"""The lines under a prompt that say how to answer it."""

from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from grader.document.passage import Passage, listed, maths, slot
from grader.document.sheet import unit_text
from grader.exercise.compile.forms import AnswerForm
from grader.exercise.compile.symbols import with_definitions
from grader.handout.record import part_letter
from grader.inference.model.lags import source_of
from grader.inference.model.model import Model
from grader.marking.kinds import answer_kind
from grader.marking.shape import Shape, Symbol
from grader.marking.tolerance import Tolerance
from grader.notation.edit import free_names, indexed_vectors
from grader.notation.figures import show_exact
from grader.notation.print.latex import latex_name
from grader.notation.print.text import plain
from grader.notation.tree import Entry, Name

_SHORT_FORMS = {
    ", or arithmetic that gives it": "",
    ". If you round, keep": "; keep",
    " Round only at the end.": "",
}


class Guides:
    """Writes the guides of one exercise in order, saying only once what holds throughout."""

    def __init__(self, model: Model | None = None) -> None:
        self._said: set[object] = set()
        self._numbers_allowed: set[str] = set()
        self._share = 0.0  # of the marks, as follow-through was first explained
        self._groups = _independent_groups(model) if model else []
        factors = model.likelihood if model else ()
        self._indices = {
            name: factor.index
            for factor in reversed(factors)
            if factor.index
            for name in indexed_vectors(factor.density, factor.index)
        }

    def _is_new(self, point: object) -> bool:
        new = point not in self._said
        self._said.add(point)
        return new

    def formula(
        self, form: AnswerForm, notes: Sequence[str], follow: str, idle: Set[str] = frozenset()
    ) -> Passage:
        shape, sentences = form.shape, list(notes)
        if shape.up_to:
            what = "positive factor" if shape.up_to == "factor" else "term"
            unknowns = listed([maths(Name(name)) for name in shape.wrt], "or")
            sentences.append(f"You may drop any {what} that does not depend on {unknowns}.")
        if shape.cancelled:
            sentences.append("Cancel any factorials and binomial coefficients.")
        if shape.written_out and shape.up_to and self._is_new("written out"):
            sentences.append("Write it out, with no function such as `dbinom`.")
        idle = idle - free_names(form.reference)
        useful = [symbol for symbol in self._useful(form) if symbol.name not in idle]
        how = answer_kind(shape.kind).guide(shape, str)
        symbols = listed(list(map(self._symbol, useful)))
        sentences.append(f"{how.removesuffix('.')} in {symbols}." if symbols else how)
        if (first := next((s for s in useful if s.length), None)) and self._is_new("sums"):
            sums = "Write a sum as `sum(…)`, a product as `prod(…)`"
            sentences.append(f"{sums}, and one entry as `{first.name}_1`.")
        sentences += self._own_numbers(useful, form.own_numbers)
        return Passage(" ".join(filter(None, [*sentences, follow])))

    def _useful(self, form: AnswerForm) -> list[Symbol]:
        """Without the symbols of another experiment, though an answer may still use them."""
        symbols, every = form.shape.symbols, set[str]().union(*self._groups)
        needed = free_names(with_definitions(form.reference, symbols)) & every
        if not (covering := [group for group in self._groups if needed and needed <= group]):
            return list(symbols)
        kept = set.intersection(*covering) | free_names(form.reference)
        return [symbol for symbol in symbols if symbol.name in kept or symbol.name not in every]

    def _own_numbers(self, symbols: Sequence[Symbol], allowed: Set[str]) -> Iterator[str]:
        """Only what differs from the formulas before."""
        names = [symbol.name for symbol in symbols if symbol.definition is None]
        new = [name for name in names if name in allowed and name not in self._numbers_allowed]
        barred = [name for name in names if name in self._numbers_allowed and name not in allowed]
        self._numbers_allowed.update(new)
        if new:
            yield f"Unless told otherwise, you may put in your numbers for {_typed(new)}."
        if barred and allowed.isdisjoint(names):
            yield "Do not put in your numbers."
        elif barred:
            yield f"Keep {_typed(barred)} as {'symbols' if barred[1:] else 'a symbol'}."

    def _symbol(self, symbol: Symbol) -> str:
        index = self._indices.get(symbol.name, "i")
        typed = symbol.name + f"_{index}" * (symbol.length is not None)
        if symbol.definition is not None and not source_of(symbol):
            typed += f" = {plain(symbol.definition)}"
        glosses = [symbol.meaning.rstrip(".")] if symbol.meaning else []
        if latex_name(symbol.name) == f"\\{symbol.name}":
            glosses.insert(
                0, maths(Entry(symbol.name, index) if symbol.length else Name(symbol.name))
            )
        glosses = [gloss for gloss in glosses if self._is_new((symbol.name, gloss))]
        return f"`{typed}` ({', '.join(glosses)})" if glosses else f"`{typed}`"

    def follow_through(self, share: float, sources: Set[str], earlier: Sequence[str]) -> str:
        """The promise for one part, given the earlier parts that it can follow from."""
        if not (share and sources):
            return ""
        which = _letters([n for n, part in enumerate(earlier) if part in sources])
        amount = share_in_words(share)
        if self._is_new("follow-through"):
            self._share = share
            return (
                f"Follow-through: correct work from your own wrong answer to {which} earns"
                f" {amount} the marks."
            )
        return f"Follow-through from {which}{f', for {amount} the marks' * (share != self._share)}."


def share_in_words(share: float) -> str:
    return {0.5: "half", 1: "all"}.get(share) or f"{show_exact(100 * share, 3)}% of"


def _typed(names: Sequence[str]) -> str:
    return listed([f"`{name}`" for name in names])


def _letters(positions: Sequence[int]) -> str:
    """(a), or (a)–(d) for a run of three or more."""
    names = []
    for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]):
        letters = [f"({part_letter(position)})" for _, position in run]
        names += [f"{letters[0]}–{letters[-1]}"] if len(letters) > 2 else letters
    return listed(names, "or")


def _independent_groups(model: Model) -> list[set[str]]:
    """The names in each set of factors that shares no parameter with the rest."""
    groups: list[set[str]] = []
    for factor in (*model.likelihood, *model.prior):
        names = set(free_names(factor.density))
        names.update(*(free_names(model.lengths[x]) for x in names & model.lengths.keys()))
        linked = [group for group in groups if not (group & names).isdisjoint(model.names)]
        groups = [*(group for group in groups if group not in linked), names.union(*linked)]
    return groups


def shortened(guide: Passage, said: frozenset[str]) -> tuple[Passage, frozenset[str]]:
    """The guide with the short form of what has been said in full, and what is said by now."""
    source = guide.source
    for long, short in _SHORT_FORMS.items():
        source = source.replace(long, short) if long in said else source
    said |= {long for long in _SHORT_FORMS if long in source}
    return Passage(source, guide.values), said


def precision_guide(tolerance: Tolerance) -> str:
    """No number of figures is enough on the way to every answer, since a difference loses them."""
    return tolerance.sentence + " Round only at the end." * bool(tolerance.promised)


def value_guide(shape: Shape, precision: str, note: str) -> Passage:
    kind, values = answer_kind(shape.kind), list[str]()

    def verbatim(text: str) -> str:
        values.append(text)
        return slot(len(values) - 1)

    form = kind.guide(shape, verbatim)
    sentences = (form, precision, shape.unit and f"Unit: {verbatim(unit_text(shape.unit))}.", note)
    return Passage(" ".join(filter(None, sentences)), tuple(values))
