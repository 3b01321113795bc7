"""A part whose key is a value that is calculated from each student's data."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from flint import arb, fmpq

from grader.document.display import show
from grader.document.passage import Passage, literal
from grader.errors import ExerciseError
from grader.exercise.asks import ask_called
from grader.exercise.asks.base import Ask, RightAnswer
from grader.exercise.asks.critical_values import from_tables
from grader.exercise.asks.mistakes import usual_mistakes
from grader.exercise.compile.quantity import Dataset, Quantity
from grader.exercise.compile.references import as_kind, form_of, question_of
from grader.exercise.parts.base import KEY_FIGURES, CompiledPart, Fill, KnownMistake, PartKey
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.parts.traits import Traits, within
from grader.exercise.spec.exercise import Concern, Mistake, Part
from grader.marking.kinds.table import typed_label
from grader.marking.question import Question
from grader.marking.shape import Shape
from grader.marking.tolerance import ROUNDING_ONLY, USUAL_FIGURES, Margin, Tolerance, is_whole
from grader.marking.values import reals, value_of
from grader.notation.evaluate.arithmetic import absolute
from grader.notation.evaluate.exact import tree_of
from grader.notation.figures import show_exact, to_float
from grader.notation.parse.reader import read_formula
from grader.notation.print.text import plain
from grader.notation.problems import NotationError
from grader.notation.tree import Call, Node
from grader.notation.values import Real, Value

_FIGURES = 6
_NUDGES = (1 + fmpq(1, 10**12), 1 - fmpq(1, 10**12))
_LONGEST_FRACTION = len("100/300")


class CompiledValue(CompiledPart):
    quantity: Quantity
    takes_unit = True
    unnameable = "never has a value of the key's form"

    def __init__(
        self,
        spec: Part,
        compiler: PartCompiler,
        tree: Node,
        kind: str | None,
        ask: Ask | None = None,
    ) -> None:
        super().__init__(spec, compiler, ask)
        self.quantity, self.kind = compiler.quantity(tree, spec), kind
        model = self.estimates.model(ask.given) if ask else None
        wording = [spec.id, spec.prompt.source if spec.prompt else ""]
        wording += [ask.instruction(model)] if ask and model else []
        wording += [tree.function] if isinstance(tree, Call) else []
        bounds = ask.bounds(model) if ask and model else (None, None)
        self.traits = Traits(self.quantity, compiler.samples, " ".join(wording), bounds)
        mistakes = (*spec.mistakes, *compiler.usual_mistakes(spec, tree, ask))
        routes = compiler.listed_routes(spec) + compiler.routes(tree, False, ask)
        compiler.quantities[spec.id] = tree
        self.mistakes: list[tuple[Mistake, Quantity]] = []
        for mistake in mistakes:
            # A wrong method that cannot be worked out is no fault of the exercise.
            with suppress(*[ExerciseError] * (mistake.concern is not Concern.NAMED)):
                self.mistakes.append((mistake, compiler.quantity(mistake.tree, spec)))
        self.start, self.rivals = self._told_apart(compiler, tree)
        self.accepted = tuple(compiler.quantity(other, spec) for other in spec.accept)
        tabled = from_tables(compiler.resolved(tree), self.estimates)
        self.from_tables = tuple(compiler.quantity(other, spec) for other in tabled)
        self.samples = compiler.samples
        self.take_routes(routes)
        for listed in self.value_routes[: len(spec.follows)]:
            listed.compiled(listed.route.tree)  # so that a fault in it is found at once

    def _told_apart(
        self, compiler: PartCompiler, tree: Node
    ) -> tuple[Quantity | None, list[tuple[Mistake, Quantity]]]:
        """Where the answer has moved from, and the mistakes that the tolerance must keep out."""
        ask = self.ask or ask_called(tree, self.estimates)
        if ask is None or not ask.has_rivals(self.estimates):
            return None, []
        usual = {mistake.id for mistake in ask.mistakes}
        rivals = [pair for pair in self.mistakes if pair[0].id in usual]
        if self.ask is None:
            key = RightAnswer(tree, self.estimates.closed(tree), ask, self.estimates, ())
            rivals = [(x, compiler.quantity(x.tree, self.spec)) for x in usual_mistakes(key)]
        if self.kind is not None:
            # An interval's quantiles are slow, and these lose the marks of an earlier part.
            rivals = [pair for pair in rivals if pair[0].id not in compiler.told_apart]
        compiler.told_apart.update(mistake.id for mistake, _ in rivals)
        start = ask.start(self.estimates)
        return compiler.quantity(start, self.spec) if start else None, rivals

    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        return ValueKey(self, dataset)

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        return self.traits.bounds

    def public(self, shape: Shape) -> Shape:
        """A list that is plainly an interval may be typed as one, as in `5 ± 1.4`."""
        if shape.kind == "vector" and shape.length == 2 and self.traits.is_interval:
            shape = replace(shape, kind="interval")
        return super().public(shape)

    @cached_property
    def guarded(self) -> tuple[tuple[Mistake, Quantity], ...]:
        # With a flat prior the MLE is the MAP estimate, and so is no mistake at all.
        # Only a number's tolerance is narrowed, so elsewhere a rival is drawn away if it can be.
        concern = Concern.METHOD if self.kind is None else Concern.MINOR
        rivals = [
            (replace(mistake, guarded=True, concern=concern), quantity)
            for mistake, quantity in self.rivals
            if not (mistake.guarded and self.ask)
        ]
        return tuple(
            (mistake, quantity)
            for mistake, quantity in (*self.mistakes, *rivals)
            if mistake in self.spec.mistakes
            or (mistake.guarded and not self.samples.are_alike(quantity, self.quantity))
        )


class ValueKey(PartKey):
    compiled: CompiledValue
    value: Value

    def __init__(self, compiled: CompiledValue, dataset: Dataset) -> None:
        super().__init__(compiled, dataset)
        self._wrong_values: dict[Quantity, Value | None] = {}
        self.value, self.shape = as_kind(compiled.quantity(dataset), compiled.kind)
        if compiled.spec.unit and not self.kind.is_numeric:
            raise ExerciseError("'unit' is for an answer in numbers.", "Remove it.")

    @property
    def is_interval(self) -> bool:
        return self.kind.is_interval or (
            self.kind.by_entry and self.shape.length == 2 and self.compiled.traits.is_interval
        )

    @property
    def is_by_entry(self) -> bool:
        return self.kind.by_entry and not self.is_interval

    @property
    def zeros(self) -> Set[int]:
        return self.compiled.traits.zeros if 0 in self.numbers else set()

    @cached_property
    def tolerance(self) -> Tolerance:
        fitted = self._fitted_to(self.value)
        issued = self.issued_figures and self.issued_figures.get(self.id)
        return fitted.keeping(issued) if issued else fitted

    def _fitted_to(self, value: Value) -> Tolerance:
        tolerance, entries = self.compiled.spec.tolerance, list(reals(value))
        if self.kind.is_interval and not tolerance.is_default:
            return tolerance.of_width(*entries)
        if not (tolerance.is_default and self.kind.is_numeric) or self.issued_figures is None:
            return tolerance
        if self.is_interval:
            return tolerance.of_width(*entries)
        if any(map(is_whole, entries)) and self.compiled.traits.has_wholes:
            tolerance = tolerance.for_wholes()
        tolerance = tolerance.telling_apart(entries) if self.kind.by_entry else tolerance
        return tolerance.narrowed(entries, self._margins)

    @cached_property
    def _margins(self) -> list[Margin | None]:
        if not self.compiled.rivals:
            return []

        def entries(quantity: Quantity | None) -> list[Real]:
            value = self._wrong_value(quantity) if quantity else None
            found = [] if value is None else list(reals(value))
            return found if len(found) == len(self.numbers) else []

        start = entries(self.compiled.start)
        rivals = [*filter(None, (entries(quantity) for _, quantity in self.compiled.rivals))]
        margin_for = self.compiled.spec.tolerance.margin_for
        return [
            margin_for(right, start[n] if start else None, [rival[n] for rival in rivals])
            for n, right in enumerate(reals(self.value))
        ]

    def question_for(self, value: Value) -> Question:
        value = self.comparable(value)
        return question_of(value, self.shape, self._around(value))

    def _around(self, value: Value) -> Tolerance:
        """The tolerance for a value that stands in for the key, as after a rounded answer."""
        return self._fitted_to(value).keeping(self.tolerance.asked or USUAL_FIGURES)

    def is_possible(self, value: Value) -> bool:
        if not self.kind.is_numeric:
            return True
        numbers = list(map(to_float, reals(value)))
        if self.is_interval:  # Its ends may stray past the bounds, as a Wald interval's do.
            return numbers == sorted(numbers)
        return within(value, self.compiled.traits.bounds)

    def comparable(self, value: Value) -> Value:
        value, shape = as_kind(value, self.compiled.kind)
        if form_of(shape) != form_of(self.shape):
            cause = "A mistake or another accepted answer has a different form from the key."
            raise ExerciseError(cause, "Give it the same kind, length and labels.")
        if isinstance(value, dict):
            return {label: value[label] for label in self.shape.labels}
        return value

    def _wrong_value(self, quantity: Quantity) -> Value | None:
        """What a mistake comes to. One that has no value here cannot be made here."""
        if quantity not in self._wrong_values:
            self._wrong_values[quantity] = None
            with suppress(ExerciseError, NotationError):
                value = self.comparable(quantity(self.dataset))
                tree_of(value)  # Nobody can type a number that is past the limit.
                self._wrong_values[quantity] = value
        return self._wrong_values[quantity]

    def _known(self, most: Concern) -> Iterator[tuple[Quantity, KnownMistake]]:
        for mistake, quantity in self.compiled.mistakes:
            # A wrong label or a wrong yes is no evidence of any one mistake in the working.
            tells = self.kind.is_numeric or mistake in self.compiled.spec.mistakes
            value = self._wrong_value(quantity) if tells and mistake.concern <= most else None
            if value is not None:
                # Other estimators crowd round the key, so being near one is no sign of its use.
                within = self.tolerance if mistake.concern is Concern.NAMED else ROUNDING_ONLY
                within = self._fitted_to(value) if within.margins else within
                question = question_of(value, self.shape, within)
                yield quantity, KnownMistake.of(mistake, question, value)

    def candidates(self) -> Iterable[KnownMistake]:
        return (known for _, known in self._known(Concern.NAMED))

    def nameable(self) -> Iterable[KnownMistake]:
        return self.candidates()

    def diagnose(self, answer: Node) -> KnownMistake | None:
        found: dict[Quantity, KnownMistake] = {}
        for quantity, known in self._known(Concern.MINOR):
            is_repeat = (self.compiled.samples.are_alike(quantity, other) for other in found)
            if self.matches(known.question, answer) and not any(is_repeat):
                found[quantity] = known

        def is_only_near(known: KnownMistake) -> bool:
            return not self.matches(replace(known.question, tolerance=ROUNDING_ONLY), answer)

        fitting = list(found.values())
        return _one_of(sorted(fitting, key=is_only_near) if len(fitting) > 1 else fitting)

    def close_mistakes(self) -> Iterable[Mistake]:
        for mistake, quantity in self.compiled.mistakes:
            is_named = mistake.guarded and mistake.concern is Concern.NAMED
            if is_named and self._is_within(quantity, self.value, self.compiled.spec.tolerance):
                yield mistake

    def would_pass(self, wrong: Quantity, rights: Iterable[Value], /) -> bool:
        return any(
            self._is_within(wrong, x, self.tolerance if x is self.value else self._around(x))
            for x in rights
        )

    def _is_within(self, quantity: Quantity, value: Value, tolerance: Tolerance) -> bool:
        wrong = self._wrong_value(quantity) if self.kind.is_numeric else None
        return wrong is not None and all(
            _passes(number, right, tolerance)
            for number, right in zip(reals(wrong), reals(value), strict=False)
        )

    def accepted(self) -> Iterable[Question]:
        return (self.question_for(quantity(self.dataset)) for quantity in self.compiled.accepted)

    @property
    def tabled(self) -> list[Value]:
        values = map(self._wrong_value, self.compiled.from_tables)
        return [value for value in values if value is not None]

    def _also_right(self, answer: Node) -> bool:
        tabled = (self.matches(self.question_for(value), answer) for value in self.tabled)
        return super()._also_right(answer) or any(tabled)

    def shown(self) -> Passage:
        if not self.kind.is_numeric:
            return super().shown()
        numbers = list(reals(self.value))
        decimals = [self._decimal(x) for x in numbers]
        exact = [_fraction(x) or decimal for x, decimal in zip(numbers, decimals, strict=True)]
        # A fraction comes with its decimal, which is what most students will have.
        first, second = (self.kind.laid_out(self.shape, texts) for texts in (exact, decimals))
        framed = partial(self.kind.framed, self.value)
        both = {name: dict.fromkeys((first[name], second[name])) for name in first}
        cells = {name: " ≈ ".join(map(framed, texts)) for name, texts in both.items()}
        return literal(cells.get("") or self._labelled(cells))

    def _labelled(self, cells: dict[str, str]) -> str:
        """On one line, as it is typed, since a grid cannot be pasted as an answer."""
        labels = (x if x.replace(".", "", 1).isdigit() else typed_label(x) for x in cells)
        return ", ".join(map("{}: {}".format, labels, cells.values()))

    def _decimal(self, number: Real) -> str:
        """The shortest form, of six figures or more, that earns the marks."""
        tolerance = self.question.tolerance
        if tolerance.is_default and tolerance.admits_three_figures:
            return show_exact(number, _FIGURES).replace("inf", "∞")
        least = max(_FIGURES, tolerance.promised[0] + 1 if tolerance.promised else 0)
        for figures in (least, *(n for n in KEY_FIGURES if n > least)):
            text = show_exact(number, figures)
            if "inf" in text or tolerance.admits(value_of(read_formula(text, ())), number):
                return text.replace("inf", "∞")
            if not (tolerance.relative or tolerance.absolute) and not isinstance(number, arb):
                break
        return plain(tree_of(number))


def _one_of(mistakes: Sequence[KnownMistake]) -> KnownMistake | None:
    """The mistake; or, where the answer fits several, one that says so."""
    distinct = list({mistake.id: mistake for mistake in reversed(mistakes)}.values())[::-1]
    if len(distinct) < 2:
        return next(iter(distinct), None)
    messages = " ".join(f"({n}) {mistake.message}" for n, mistake in enumerate(distinct, 1))
    return replace(
        distinct[0],
        id=" or ".join(mistake.id for mistake in distinct),
        title=" or ".join(mistake.title for mistake in distinct),
        message=f"More than one mistake gives this value, so it may be any of these. {messages}",
        credit=max(mistake.credit for mistake in distinct),
    )


def _passes(number: Real, right: Real, tolerance: Tolerance) -> bool:
    """Whether a number is marked right, as it is or once rounded as the sheet allows."""
    # Rounding moves a number by no more than the tolerance, and most mistakes are far off.
    if absolute(number - right) > tolerance.allowed(right) + tolerance.allowed(number):
        return False
    # A tie, such as 19.65, may be rounded either way.
    rounded = (tolerance.as_promised(number * nudge) for nudge in _NUDGES)
    return any(tolerance.admits(x, right) for x in (number, *rounded))


def _fraction(value: Real) -> str | None:
    if not isinstance(value, fmpq) or value.height_bits() > 20:
        return None
    return text if "/" in (text := show(value)) and len(text) <= _LONGEST_FRACTION else None
