"""What the parts share as they are compiled in order, since each may rest on those before it."""

from collections.abc import Collection
from dataclasses import replace

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.asks.base import Ask, RightAnswer
from grader.exercise.asks.mistakes import usual_mistakes
from grader.exercise.compile.elimination import eliminations
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.fingerprints import Fingerprints
from grader.exercise.compile.guesses import Guesses
from grader.exercise.compile.quantity import Quantity
from grader.exercise.compile.routes import Route, answer_name, by_data, find_routes
from grader.exercise.compile.samples import Samples
from grader.exercise.compile.symbols import inlined
from grader.exercise.parts.wording import Wordings
from grader.exercise.spec.exercise import Mistake, Part
from grader.exercise.spec.model_calls import is_estimate
from grader.exercise.wrong_methods import wrong_methods
from grader.inference.symbolic.algebra import terms
from grader.notation.edit import free_names, replace_nodes
from grader.notation.tree import Call, Entry, Items, Label, Name, Node, Table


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
        self.wordings = Wordings(estimates, self.asked)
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


def _is_composite(tree: Node) -> bool:
    return isinstance(tree, Items | Table) or len(terms(tree)) > 1
