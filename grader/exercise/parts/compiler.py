"""What the parts share as they are compiled in order, since each may rest on those before it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from grader.document.passage import SLOT
from grader.errors import ExerciseError, did_you_mean
from grader.exercise.asks.base import Ask, RightAnswer
from grader.exercise.asks.mistakes import usual_mistakes
from grader.exercise.asks.prompts import (
    STANDING_CONVENTIONS,
    lagrangian_text,
    model_statement,
    prompt_template,
)
from grader.exercise.compile.elimination import eliminations
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.fingerprints import Fingerprints
from grader.exercise.compile.guesses import Guesses
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.routes import Route, answer_name, by_data, find_routes
from grader.exercise.compile.samples import Samples
from grader.exercise.compile.symbols import inlined
from grader.exercise.spec.exercise import Mistake, Part
from grader.exercise.spec.model_calls import is_estimate, public_functions
from grader.exercise.spec.template import Template, read_template
from grader.exercise.wrong_methods import wrong_methods
from grader.inference.model.model import Method
from grader.inference.model.statement import prior_statement
from grader.inference.symbolic.algebra import terms
from grader.marking.reading.cleaning.wording import words_of
from grader.marking.values import is_real
from grader.notation.edit import free_names, nodes, replace_nodes
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Table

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


class PartCompiler:
    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self.exercise = estimates.exercise
        self.asked = tuple(part.task.ask for part in self.exercise.parts if part.task.ask)
        self.asks: dict[str, Ask] = {}  # of the parts so far, with their defaults filled in
        self.formulas: dict[str, Node] = {}  # the keys so far that are in symbols
        self.quantities: dict[str, Node] = {}  # what each part so far gives a value for
        self.samples = Samples(estimates)
        self.fingerprints = Fingerprints(self.samples)
        self._stated: set[str] = set()  # the model and its prior, once a prompt has given them
        self._standing = set(STANDING_CONVENTIONS)
        self._in_force: set[str] = set()  # the conventions that need not be said again
        self.told_apart: set[str] = set()  # the mistakes that an earlier part's tolerance keeps out
        self._caught: set[str] = set()  # the wrong methods that change an earlier part's value

    def listed_routes(self, part: Part) -> list[Route]:
        """Those under `follows`."""
        routes = [Route(self.resolved(way, to_answers=True)) for way in part.follows]
        if not all(route.parts for route in routes):
            cause = "A formula under 'follows' uses no earlier answer."
            raise ExerciseError(cause, "Use part(\"id\") in it, or move it to 'accept'.")
        return routes

    def routes(self, key: Node, in_symbols: bool, ask: Ask | None = None) -> list[Route]:
        """The ways to the key that take some work: the same wrong answer twice takes none."""
        if not (self.quantities or self.formulas):
            return []
        prints, stages = self.fingerprints, self.stages_before(ask) if ask else ()
        earlier = self._usable(in_symbols, stages)
        formulas = {x: f for x, f in self.formulas.items() if x not in stages and not in_symbols}
        routes = find_routes(key, earlier, prints, formulas)
        routes = [route for route in routes if not (in_symbols and route.shortcut)]
        if any(self._repeats(route, in_symbols) for route in routes):
            return [route for route in routes if not self._repeats(route, in_symbols)]
        guesses, direct = Guesses(key, prints), len(routes)
        nearest = frozenset(routes[0].parts if routes else ())
        # A number is hardly worked out from another and from the formula for a third.
        alike = {x: tree for x, tree in earlier.items() if (x in self.formulas) == in_symbols}
        further = [*guesses.by_arithmetic(alike, 2 if routes else 3), *guesses.from_lists(alike)]
        known = {route.parts for route in routes}
        routes += [x for x in further if x.parts not in known and not self._repeats(x, in_symbols)]
        routes += [] if in_symbols else by_data(key, alike, prints)
        used = {part for route in routes for part in route.parts}
        # A route may hold just one of a posterior's parameters, and the other be there in pieces.
        open_to = {x: tree for x, tree in earlier.items() if x not in used or _is_composite(tree)}
        routes += [x for x in eliminations(key, open_to, prints) if x not in routes]
        for part, formula in self.formulas.items():
            if part in used or part in stages:
                continue
            found = list(guesses.at_a_point(part, formula, earlier))
            if not found and self._may_lead_by_calculus(part, key, in_symbols, ask):
                found += guesses.by_calculus(part, formula)
            routes += found
        routes[direct:] = [replace(x, bypassed=nearest - {*x.parts}) for x in routes[direct:]]
        return [route for route in routes if not self._repeats(route, in_symbols)]

    def _may_lead_by_calculus(
        self, part: str, key: Node, in_symbols: bool, ask: Ask | None
    ) -> bool:
        """Within one derivation its stages say what follows, and no search is needed."""
        if part not in self.asks:
            return True
        if ask is None:
            return in_symbols or is_estimate(key)
        return bool(ask.estimated) and ask.given != self.asks[part].given

    def _usable(self, in_symbols: bool, stages: Collection[str]) -> dict[str, Node]:
        """What each earlier answer stands for. A formula holds no number of one student's."""
        if not in_symbols:
            unknowns = self.fingerprints.unknowns
            return {part: tree for part, tree in self.quantities.items() if not unknowns(tree)}
        constants = {part: tree for part, tree in self.quantities.items() if not free_names(tree)}
        formulas = (part for part in self.formulas if part not in stages)
        return constants | {x: self.quantities.get(x, self.formulas[x]) for x in formulas}

    def _repeats(self, route: Route, in_symbols: bool) -> bool:
        is_bare = isinstance(route.tree, Name | Entry) and not (route.root_for or route.data)
        return is_bare and (route.parts[0] in self.formulas) == in_symbols

    @cached_property
    def words(self) -> str:
        """The author's words on the sheet, the headings of tables and plots among them."""
        exercise = self.exercise
        templates = [exercise.text, *filter(None, (part.prompt for part in exercise.parts))]
        shown = (node for x in templates for field in x.fields for node in nodes(field.tree))
        labels = [node.text for node in shown if isinstance(node, Label)]
        return words_of([exercise.title, *(template.source for template in templates), *labels])

    def usual_mistakes(
        self, part: Part, tree: Node, ask: Ask | None, is_formula: bool = False
    ) -> list[Mistake]:
        formula = self.estimates.closed(tree)
        if ask is None:
            formula = inlined(formula, self.exercise, (), counting=True)
        key = RightAnswer(tree, formula, ask, self.estimates, self.asked)
        replaced = {mistake.id for mistake in part.mistakes}
        methods = list(wrong_methods(key, self._caught))
        if not is_formula:
            self._caught.update(method.id for method in methods)
        return [x for x in (*usual_mistakes(key), *methods) if x.id not in replaced]

    def quantity(self, tree: Node, part: Part) -> Quantity:
        return Quantity(self.resolved(tree), part.place, self.estimates)

    def resolved(self, tree: Node, to_answers: bool = False) -> Node:
        """The tree with each `part("id")` as that part's key, or as the student's answer to it."""

        def earlier(node: Node) -> Node | None:
            match node:
                case Call("part", (Label(name),)) if name in self.quantities:
                    return Name(answer_name(name)) if to_answers else self.quantities[name]
                case Call("part", (Label(name),)):
                    fix = did_you_mean(name, self.quantities, "Name a part above this one.")
                    raise ExerciseError(f"'{name}' is not an earlier part that has a value.", fix)
                case Call("part"):
                    cause = "part(…) takes the id of an earlier part."
                    raise ExerciseError(cause, 'Quote it: part("mle").')
            return None

        return replace_nodes(tree, earlier)

    def stages_before(self, ask: Ask) -> tuple[str, ...]:
        """The parts that are earlier stages of the same derivation, latest first."""
        model = self.estimates.model(ask.given)
        return tuple(name for name in reversed(self.asks) if ask.rests_on(self.asks[name], model))

    def wording(self, part: Part, ask: Ask | None) -> PartWording:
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


def _is_composite(tree: Node) -> bool:
    return isinstance(tree, Items | Table) or len(terms(tree)) > 1


def _asked_for(prompt: Template) -> str:
    """The formula in a question such as "What is $P(A)$?", unless it is an equation or has data."""
    found = _ONE_FORMULA.findall(prompt.source)
    if len(found) != 1 or len(found[0]) > _LONGEST_LABEL or SLOT.search(found[0]):
        return ""
    return "" if "=" in re.sub(r"\(.*\)|\{.*\}", "", found[0]) else str(found[0])
