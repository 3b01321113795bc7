"""A part with `choices`: its options, their order for one student, and which are right."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import partial
from itertools import compress
from string import ascii_uppercase

from grader.document.display import show
from grader.document.passage import SLOT, Passage, joined, literal
from grader.errors import ExerciseError, did_you_mean
from grader.exercise.compile.quantity import Dataset
from grader.exercise.parts.base import CompiledPart, Fill, KnownMistake, PartKey, Task
from grader.exercise.parts.compiler import PartCompiler
from grader.exercise.spec.exercise import Part
from grader.exercise.spec.fields import Field
from grader.exercise.spec.model_calls import model_calls
from grader.exercise.spec.template import Template
from grader.inference.model.model import Model
from grader.inference.text.counts import TieError
from grader.marking.question import Question
from grader.marking.shape import Shape
from grader.notation.edit import free_names
from grader.notation.tree import Items, Label, Node
from grader.notation.values import Value, members


@dataclass(frozen=True, slots=True)
class WrittenOption:
    text: Template
    right: Node | None = None
    message: str = ""


@dataclass(frozen=True, slots=True)
class Options:
    passages: tuple[Passage, ...]  # as the spec lists them
    order: tuple[int, ...]
    several: bool

    @property
    def shape(self) -> Shape:
        letters = tuple(ascii_uppercase[: len(self.order)])
        texts = tuple(map(text_of, self.listed))
        if any(text.upper() in letters for text in texts):
            texts = ()  # the option 'a' would be taken for option A
        return Shape("choice", labels=letters, several=self.several, option_texts=texts)

    @property
    def listed(self) -> tuple[Passage, ...]:
        return tuple(self.passages[position] for position in self.order)

    def letters(self, positions: set[int]) -> tuple[str, ...]:
        lettered = zip(ascii_uppercase, self.order, strict=False)
        return tuple(letter for letter, position in lettered if position in positions)

    def named(self, answer: Value) -> set[int]:
        """The positions of the options whose text is the answer, or one of its entries."""
        texts = [text_of(passage) for passage in self.passages]
        wanted = {show(entry) for entry in (answer if isinstance(answer, tuple) else (answer,))}
        positions = set()
        for label in wanted:
            found = {n for n, text in enumerate(texts) if text == label}
            found = found or {n for n, text in enumerate(texts) if _alike(text, label)}
            if not found:
                fix = did_you_mean(label, texts, "Add it to 'choices'.")
                raise ExerciseError(f"The answer '{label}' is not one of the choices.", fix)
            positions |= found
        return positions

    def check(self, right: set[int]) -> None:
        """Raise unless a student can tell the options apart, and give an answer."""
        if len(set(map(text_of, self.passages))) < len(self.passages):
            raise TieError("Two options read the same.", "Add a condition under 'require'.")
        if not right:
            fix = "Add an option for a tie or for 'none of these', or a condition under 'require'."
            raise TieError("No option is right.", fix)
        if len(right) > 1 and not self.several:
            fix = "Add 'several: true', or a condition under 'require'."
            raise TieError(f"{len(right)} options tie for the one right answer.", fix)


class ChoiceTask(Task):
    """Its options are either written out or the values of a formula."""

    key, options = "choices", ("answer", "several", "shuffle")
    has_options = True

    def __init__(self, field: Field, symbols: Set[str], model: Model | None) -> None:
        super().__init__(field, symbols, model)
        entries, by_formula = field.each("choices"), isinstance(field["choices"].raw, str)
        texts = [option.get("text") or option.raw for option in entries]
        self._texts = [] if by_formula else texts
        self.answer = self.read_answer(field["answer"]) if "answer" in field else None
        # Options that read A, B and C would clash with their own letters in any other order.
        self.shuffle = field.flag("shuffle", not ascii_uppercase.startswith("".join(texts).upper()))
        self.several = field.flag("several")
        self.labels = field["choices"].formula() if by_formula else None
        self.written = () if by_formula else tuple(map(_read_option, entries))
        if (self.answer is None) == all(option.right is None for option in self.written):
            cause = "Which option is right must be said in one way."
            raise field.error(cause, "Give either the part an 'answer', or its options 'right'.")

    def read_answer(self, entry: Field) -> Node:
        """The options that an answer names, by their own text or by a formula."""
        if isinstance(entry.raw, list):
            return Items(tuple(self.read_answer(entry[n]) for n in range(len(entry.raw))))
        return Label(entry.raw) if entry.raw in self._texts else entry.formula()

    def compile(self, spec: Part, compiler: PartCompiler) -> CompiledPart:
        return CompiledChoice(spec, compiler, self)


class CompiledChoice(CompiledPart):
    def __init__(self, spec: Part, compiler: PartCompiler, task: ChoiceTask) -> None:
        super().__init__(spec, compiler)
        quantity = partial(compiler.quantity, part=spec)
        self.task, self.is_shuffled = task, task.shuffle
        self.labels = quantity(task.labels) if task.labels else None
        self.answer = quantity(task.answer) if task.answer else None
        self.conditions = {n: quantity(x.right) for n, x in enumerate(task.written) if x.right}
        self.accepted = tuple(map(quantity, spec.accept))
        self.mistakes = tuple((mistake, quantity(mistake.tree)) for mistake in spec.mistakes)
        routes = compiler.listed_routes(spec) if self.answer else []
        if any(free_names(tree) or model_calls(tree) for tree in self.trees):
            routes += compiler.routes(self.answer.tree if self.answer else Items(self.trees), False)
        self.take_routes(routes)

    def key(self, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill) -> PartKey:
        return ChoiceKey(self, dataset, order, fill)

    @property
    def templates(self) -> tuple[Template, ...]:
        return (self.prompt, *(option.text for option in self.task.written))

    @property
    def trees(self) -> tuple[Node, ...]:
        quantities = (self.answer, *self.conditions.values())
        return tuple(quantity.tree for quantity in quantities if quantity)

    @property
    def messages(self) -> list[str]:
        return super().messages + [option.message for option in self.task.written]


class ChoiceKey(PartKey):
    compiled: CompiledChoice
    value: tuple[str, ...]

    def __init__(
        self, compiled: CompiledChoice, dataset: Dataset, order: tuple[int, ...] | None, fill: Fill
    ) -> None:
        super().__init__(compiled, dataset)
        if compiled.labels is None:
            passages = tuple(fill(option.text) for option in compiled.task.written)
        else:
            passages = _labelled(compiled.labels(self.dataset))
        order = order or tuple(range(len(passages)))
        if len(order) != len(passages):
            cause = f"The sheet has {len(order)} options, and the exercise now has {len(passages)}."
            raise ExerciseError(cause, "Undo that edit.")
        self._options = Options(passages, order, compiled.task.several)
        right = (
            self._options.named(compiled.answer(self.dataset)) if compiled.answer else self._true()
        )
        self._options.check(right)
        self.shape = self._options.shape
        self.options = self._options.listed
        self.value = self._options.letters(right)
        self._wrong = set(order) - right

    def _true(self) -> set[int]:
        truths = {n: condition(self.dataset) for n, condition in self.compiled.conditions.items()}
        if not all(isinstance(truth, bool) for truth in truths.values()):
            raise ExerciseError("'right' must be true or false.", "Compare two numbers in it.")
        return {n for n, truth in truths.items() if truth}

    def _question(self, positions: set[int]) -> Question:
        return self.question_for(self._options.letters(positions))

    def question_after(self, value: Value) -> Question:
        if self.compiled.answer:
            right = self._options.named(value)
        else:
            right = set(compress(self.compiled.conditions, members(value)))
        self._options.check(right)
        return self._question(right)

    def shown(self) -> Passage:
        lettered = zip(self.shape.labels, self.options, strict=True)
        right = (joined([Passage(f"({a})"), text], " ") for a, text in lettered if a in self.value)
        return joined(right, "; ")

    def _explained(self) -> Iterable[KnownMistake]:
        for n, option in enumerate(self.compiled.task.written):
            if option.message and n in self._wrong:
                name, letters = f"option {n + 1}", self._options.letters({n})
                question = self._question({n})
                yield KnownMistake(
                    name.replace(" ", "_"), name, option.message, 0, question, letters
                )

    def candidates(self) -> Iterable[KnownMistake]:
        for mistake, quantity in self.compiled.mistakes:
            positions = self._options.named(quantity(self.dataset))
            yield KnownMistake.of(
                mistake, self._question(positions), self._options.letters(positions)
            )
        yield from self._explained()

    def diagnose(self, answer: Node) -> KnownMistake | None:
        chosen = answer.items if isinstance(answer, Items) else ()
        letters = {(item.text,) for item in chosen if isinstance(item, Label)}
        among = (mistake for mistake in self._explained() if mistake.value in letters)
        return super().diagnose(answer) or next(among, None)

    def accepted(self) -> Iterable[Question]:
        named = (self._options.named(quantity(self.dataset)) for quantity in self.compiled.accepted)
        return map(self._question, named)


def _read_option(field: Field) -> WrittenOption:
    if isinstance(field.raw, str):
        return WrittenOption(field.template())
    right = field["right"].condition() if "right" in field else None
    return WrittenOption(field["text"].template(), right, field.words("message"))


def text_of(passage: Passage) -> str:
    return SLOT.sub(lambda mark: str(passage.values[int(mark[1])]), passage.source)


def _alike(text: str, label: str) -> bool:
    text = text.strip("$ ").casefold()
    # 0.50 is the option that 0.5 names.
    trimmed = text.rstrip("0").rstrip(".") if "." in text else text
    return label.casefold() in (text, trimmed)


def _labelled(labels: Value) -> tuple[Passage, ...]:
    """The options that a formula gives: the members of a list, or the labels of a table."""
    texts = dict.fromkeys(map(show, labels)) if isinstance(labels, tuple | dict) else {}
    if not 2 <= len(texts) <= len(ascii_uppercase):
        cause = f"'choices' gives {len(texts) or 1} different values, and must give 2 to 26."
        raise ExerciseError(cause, "Use a list of labels.")
    return tuple(map(literal, texts))
