"""The prompt and conventions of each part, without what earlier parts have said."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from grader.document.passage import SLOT
from grader.exercise.asks.base import Ask
from grader.exercise.asks.prompts import (
    STANDING_CONVENTIONS,
    lagrangian_text,
    model_statement,
    prompt_template,
)
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.exercise import Part
from grader.exercise.spec.model_calls import public_functions
from grader.exercise.spec.template import Template, read_template
from grader.inference.model.model import Method
from grader.inference.model.statement import prior_statement
from grader.marking.reading.cleaning.wording import words_of
from grader.marking.values import is_real
from grader.notation.edit import free_names, nodes
from grader.notation.tree import Items, Label, Name

_ONE_FORMULA = re.compile(
    r"\b(?:Work out|What is|Find|Give|Calculate|Compute|Evaluate|Write|Write down)\s+"
    r"\$([^$]+)\$(?:[.?]|, (?:where|the|in)\b)"
)
_LONGEST_LABEL = 50


@dataclass(frozen=True, slots=True)
class PartWording:
    prompt: Template
    conventions: tuple[str, ...] = ()  # those that are new here
    reminder: str = ""  # the model and the conventions that earlier parts have stated
    label: str = ""  # in LaTeX, what the answer is equal to


class Wordings:
    """It is given the parts in order."""

    def __init__(self, estimates: Estimates, asked: Collection[Ask]) -> None:
        self.estimates, self.exercise, self.asked = estimates, estimates.exercise, asked
        self._stated: set[str] = set()  # the model and its prior, once a prompt has given them
        self._standing = set(STANDING_CONVENTIONS)
        self._in_force: set[str] = set()  # the conventions that need not be said again

    @cached_property
    def words(self) -> str:
        """The author's words on the sheet, the headings of tables and plots among them."""
        exercise = self.exercise
        templates = [exercise.text, *filter(None, (part.prompt for part in exercise.parts))]
        shown = (node for x in templates for field in x.fields for node in nodes(field.tree))
        labels = [node.text for node in shown if isinstance(node, Label)]
        return words_of([exercise.title, *(template.source for template in templates), *labels])

    def of(self, part: Part, ask: Ask | None) -> PartWording:
        """What is said with the part, and what earlier parts have said for it."""
        model = self.estimates.model() if ask else None
        conventions = list(ask.conventions(model)) if ask and model else []
        assumed = list(ask.inferred_ranges(self.estimates)) if ask else []
        conventions = assumed + conventions
        # Another convention may have come between, so most stand only from one ask to the next.
        said = [x for x in conventions if x in self._in_force]
        if ask:
            self._standing.update(assumed)
            self._in_force = {*conventions, *self._in_force & self._standing}
        new = tuple(x for x in conventions if x not in said)
        label = ask.label(self.estimates.model(ask.given)) if ask else ""
        if part.prompt is not None:
            label = _asked_for(part.prompt) or label
            return PartWording(part.prompt, new, " ".join(said), label)
        if ask is None or model is None:  # The question is in the text, under the part's id.
            return PartWording(read_template(f"Give `{part.id}`.", (), part.place))
        statements = [model_statement(model)] * (not self._model_is_an_answer())
        statements += [prior_statement(model)] if ask.method is Method.MAP else []
        opening = " ".join(x for x in statements if x not in self._stated)
        reminder = " ".join([*(x for x in statements if x in self._stated), *said])
        self._stated.update(statements)
        known = (*((name, Name(name)) for name in self._constants(ask)), *ask.given)
        instruction = ask.instruction(model)
        if "Lagrangian" in instruction:
            lagrangian = lagrangian_text(ask.method, model)
            if lagrangian in self._stated:
                instruction = instruction.replace(lagrangian, "Lagrangian")
                reminder = f"{reminder} Use the {lagrangian}.".strip()
            self._stated.add(lagrangian)
        text = prompt_template(opening, known, instruction, model)
        names = self.exercise.data.names
        prompt = read_template(text, names, part.place, public_functions(names))
        return PartWording(prompt, new, reminder, label)

    def _model_is_an_answer(self) -> bool:
        """Whether the likelihood is written as the very formula that some part asks for."""
        factors = self.estimates.model().likelihood
        is_written_out = all(f.index is None and f.observed is None for f in factors)
        return is_written_out and any(ask.is_likelihood for ask in self.asked)

    def _constants(self, ask: Ask) -> list[str]:
        """The numbers in the prior that belong to its statement, being the same for everyone."""
        model = self.estimates.model()
        in_prior = model.data_names(ask.method) - model.data_names(model.methods[0])
        fixed = {entry.name for entry in self.exercise.data.entries if entry.fixed}
        # So does a number that only the question names, as t in exp(-lambda*t).
        named = free_names(Items(ask.shown)) - {*model.names, *model.known_names(Method.MLE)}
        entries = self.exercise.data.entries
        own = {x.name for x in entries if x.name in named and (x.fixed or x.drawn)}
        own = {name for name in own if is_real(self.exercise.samples[0][name])}
        return sorted((in_prior & fixed | own) - self.exercise.text.shown)


def _asked_for(prompt: Template) -> str:
    """The formula in a question such as "What is $P(A)$?", unless it is an equation or has data."""
    found = _ONE_FORMULA.findall(prompt.source)
    if len(found) != 1 or len(found[0]) > _LONGEST_LABEL or SLOT.search(found[0]):
        return ""
    return "" if "=" in re.sub(r"\(.*\)|\{.*\}", "", found[0]) else str(found[0])
