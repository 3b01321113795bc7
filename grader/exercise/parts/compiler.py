"""What the parts share as they are compiled in order, since each may rest on those before it."""

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.asks.base import Ask, RightAnswer
from grader.exercise.asks.mistakes import usual_mistakes
from grader.exercise.asks.prompts import model_statement, prompt_template
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.routes import Fingerprints, Route, answer_name, find_routes
from grader.exercise.compile.samples import Samples
from grader.exercise.compile.symbols import inlined
from grader.exercise.spec.exercise import Mistake, Part
from grader.exercise.spec.model_calls import public_functions
from grader.exercise.spec.template import Template, read_template
from grader.exercise.wrong_methods import wrong_methods
from grader.inference.model.model import Method
from grader.inference.model.statement import likelihood_statement, prior_statement
from grader.notation.edit import replace_nodes
from grader.notation.tree import Call, Label, Name, Node


class PartCompiler:
    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self.exercise = estimates.exercise
        self.asked = tuple(part.task.ask for part in self.exercise.parts if part.task.ask)
        self.asks: dict[str, Ask] = {}  # of the parts so far, with their defaults filled in
        self.formulas: set[str] = set()  # the parts so far whose answers are in symbols
        self.quantities: dict[str, Node] = {}  # what each part so far gives a value for
        self._fingerprints = Fingerprints(estimates)
        self.samples = Samples(estimates)
        self._model_stated = False
        self._caught: set[str] = set()  # the wrong methods that change an earlier part's value

    def routes(self, quantity: Node, in_symbols: bool) -> list[Route]:
        """Those that take some work: giving the same wrong answer twice takes none."""
        return [
            route
            for route in find_routes(quantity, self.quantities, self._fingerprints)
            if not isinstance(route.tree, Name) or (route.parts[0] in self.formulas) != in_symbols
        ]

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

    def wording(self, part: Part, ask: Ask | None) -> tuple[Template, str]:
        """The prompt, and a reminder of the model if an earlier prompt has stated it."""
        if part.prompt is not None:
            return part.prompt, ""
        if ask is None:  # The question is in the exercise's text, under the part's id.
            return read_template(f"Give `{part.id}`.", (), part.place), ""
        model = self.estimates.model()
        opening = reminder = ""
        if self._model_stated:
            reminder = likelihood_statement(model)
        elif not self._model_is_an_answer():
            opening, self._model_stated = model_statement(model), True
        if ask.method is Method.MAP:
            opening = f"{opening} {prior_statement(model)}".strip()
        known = (*((name, Name(name)) for name in self._constants(ask)), *ask.given)
        text = prompt_template(opening, known, ask.instruction(model), model)
        names = self.exercise.data.names
        return read_template(text, names, part.place, public_functions(names)), reminder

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
        return sorted(in_prior & fixed - self.exercise.text.shown)
