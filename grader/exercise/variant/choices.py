"""One student's options in a choice part, and which of them are right."""

from dataclasses import dataclass
from string import ascii_uppercase

from grader.document.display import show
from grader.document.passage import SLOT, Passage, literal
from grader.errors import ExerciseError, did_you_mean
from grader.inference.text.counts import TieError
from grader.marking.shape import Kind, Shape
from grader.notation.values import Value

_TYPEABLE_LENGTH = 30


@dataclass(frozen=True, slots=True)
class Options:
    passages: tuple[Passage, ...]  # as the spec lists them
    order: tuple[int, ...]
    several: bool

    @property
    def shape(self) -> Shape:
        letters = tuple(ascii_uppercase[: len(self.order)])
        texts = tuple(map(_typeable, self.listed))
        if any(text.upper() in letters for text in texts):
            texts = ()  # the option 'a' would be taken for option A
        return Shape(Kind.CHOICE, labels=letters, several=self.several, option_texts=texts)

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


def text_of(passage: Passage) -> str:
    return SLOT.sub(lambda mark: str(passage.values[int(mark[1])]), passage.source)


def _typeable(option: Passage) -> str:
    """An option of a few words may be typed in place of its letter."""
    text = text_of(option)
    return text if len(text) <= _TYPEABLE_LENGTH else ""


def _alike(text: str, label: str) -> bool:
    text = text.strip("$ ").casefold()
    # 0.50 is the option that 0.5 names.
    trimmed = text.rstrip("0").rstrip(".") if "." in text else text
    return label.casefold() in (text, trimmed)


def labelled(labels: Value) -> tuple[Passage, ...]:
    """The options that a formula gives: the members of a list, or the labels of a table."""
    texts = dict.fromkeys(map(show, labels)) if isinstance(labels, tuple | dict) else {}
    if not 2 <= len(texts) <= len(ascii_uppercase):
        cause = f"'choices' gives {len(texts) or 1} different values, and must give 2 to 26."
        raise ExerciseError(cause, "Use a list of labels.")
    return tuple(map(literal, texts))
