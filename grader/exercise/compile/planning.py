"""Making each part's plan. This is the work that is done once an exercise."""

from collections.abc import Iterable
from dataclasses import replace

from grader.errors import ExerciseError, did_you_mean
from grader.exercise.compile.asks.prompts import conventions, generated_prompt, model_statement
from grader.exercise.compile.asks.targets import (
    STAGES,
    as_step,
    completed,
    estimate_call,
    is_formula,
    key_tree,
    unknowns,
)
from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.fingerprint import Likenesses
from grader.exercise.compile.formula_parts import Form, answer_form, ask_form
from grader.exercise.compile.mistakes import usual_mistakes
from grader.exercise.compile.plans import ChoicePlan, FormulaPlan, Plan, ValuePlan
from grader.exercise.compile.routes import Route, answer_name, find_routes
from grader.exercise.compile.workings import Quantity
from grader.exercise.spec.exercise import Answer, Ask, Asked, Choice, Mistake, Part
from grader.exercise.spec.quantities import MODEL_FUNCTIONS
from grader.exercise.spec.template import Template, read_template
from grader.inference.model.symbols import likelihood_statement
from grader.marking.question import Question
from grader.marking.shape import Kind
from grader.notation.edit import free_indices, map_children
from grader.notation.tree import Call, Label, Name, Node


class Planner:
    """Takes the parts in order, since each may rest on those before it."""

    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self.exercise = estimates.exercise
        self.plans: dict[str, Plan] = {}
        self._quantities: dict[str, Node] = {}  # what each part so far gives a value for
        self._likenesses = Likenesses(estimates)
        self._model_stated = False

    def add(self, part: Part) -> None:
        plan: Plan
        match part.task:
            case Ask() as ask:
                plan = self._ask(part, completed(ask, self.estimates))
            case Answer() as answer:
                plan = self._answer(part, answer)
            case Choice() as choice:
                plan = self._choice(part, choice)
        self.plans[part.id] = plan

    def _ask(self, part: Part, ask: Ask) -> Plan:
        ask = replace(ask, at=tuple((name, self._resolved(tree)) for name, tree in ask.at))
        # The worked solution needs the derivation, whether or not the key does.
        self.estimates.derivation(ask.method, ask.given)
        tree = key_tree(ask, self.estimates)
        prompt, reminder = self._wording(part, ask)
        plan = Plan(
            part=part,
            prompt=prompt,
            reminder=reminder,
            ask=ask,
            conventions=tuple(conventions(ask, self.estimates.model())),
            steps=self._steps_before(ask),
        )
        if not is_formula(ask):
            return self._value(plan, tree, None)
        quantity = estimate_call(ask, ask.of[0]) if ask.what is Asked.ESTIMATOR else None
        return self._formula(plan, ask_form(part, ask, tree, self.estimates), quantity)

    def _answer(self, part: Part, answer: Answer) -> Plan:
        plan = Plan(part=part, prompt=_prompt_of(part))
        tree = self._resolved(answer.tree)
        if answer.kind not in (Kind.EXPRESSION, Kind.EQUATION):
            return self._value(plan, tree, answer.kind)
        quantity = tree if answer.kind is Kind.EXPRESSION and not answer.up_to else None
        return self._formula(plan, answer_form(part, answer, tree, self.estimates), quantity)

    def _choice(self, part: Part, choice: Choice) -> Plan:
        def quantity(tree: Node) -> Quantity:
            return self._quantity(tree, part)

        rights = {n: option.right for n, option in enumerate(choice.options) if option.right}
        return ChoicePlan(
            part=part,
            prompt=_prompt_of(part),
            choice=choice,
            labels=quantity(choice.labels) if choice.labels else None,
            answer=quantity(choice.answer) if choice.answer else None,
            conditions={n: quantity(tree) for n, tree in rights.items()},
            accepted=tuple(map(quantity, part.accept)),
            mistakes=tuple((mistake, quantity(mistake.tree)) for mistake in part.mistakes),
        )

    def _formula(self, plan: Plan, form: Form, quantity: Node | None) -> Plan:
        """`quantity` is what the formula is for, if it is for one value."""
        part = plan.part
        if part.follows:
            raise ExerciseError("'follows' is for an answer in numbers.", "Remove it.")

        def question(reference: Node) -> Question:
            return form.question(self.estimates.closed(self._resolved(reference)))

        mistakes = [(mistake, question(mistake.tree)) for mistake in part.mistakes]
        for usual in self._usual(part, form.reference, plan.ask):
            if form.allows(usual.tree):
                mistakes.append((usual, form.question(usual.tree, usual.up_to)))
        routes = []
        if quantity is not None:
            found = self._routes(quantity, FormulaPlan)
            routes = [r for r in found if not r.shortcut and self._are(r.parts, FormulaPlan)]
            self._quantities[part.id] = quantity
        return FormulaPlan(
            routes=tuple(routes),
            **vars(plan),
            shape=form.shape,
            question=form.question(form.reference),
            own_numbers=form.own_numbers,
            estimators=self._solutions(plan.ask),
            accepted=tuple(map(question, part.accept)),
            mistakes=tuple(mistakes),
        )

    def _solutions(self, ask: Ask | None) -> dict[str, Node]:
        if ask is None or ask.what is not Asked.EQUATION:
            return {}
        estimators = self.estimates.derivation(ask.method, ask.given).estimators
        return {name: tree for name, tree in estimators.items() if not free_indices(tree)}

    def _value(self, plan: Plan, tree: Node, kind: Kind | None) -> Plan:
        part = plan.part
        quantity = self._quantity(tree, part)
        mistakes = (*part.mistakes, *self._usual(part, tree, plan.ask))
        routes = [Route(self._resolved(way, to_answers=True)) for way in part.follows]
        if not all(route.parts for route in routes):
            cause = "A formula under 'follows' uses no earlier answer."
            raise ExerciseError(cause, "Use part(\"id\") in it, or move it to 'accept'.")
        routes += self._routes(tree, ValuePlan)
        self._quantities[part.id] = tree
        return ValuePlan(
            **vars(plan),
            quantity=quantity,
            kind=kind,
            accepted=tuple(self._quantity(other, part) for other in part.accept),
            mistakes=tuple((mistake, self._quantity(mistake.tree, part)) for mistake in mistakes),
            routes=tuple((route, self._quantity(route.tree, part)) for route in routes),
        )

    def _routes(self, quantity: Node, kind: type[Plan]) -> list[Route]:
        """Those that take some work: giving the same wrong answer twice takes none."""
        routes = find_routes(quantity, self._quantities, self._likenesses)
        return [r for r in routes if not (isinstance(r.tree, Name) and self._are(r.parts, kind))]

    def _are(self, part_ids: Iterable[str], kind: type[Plan]) -> bool:
        return all(isinstance(self.plans[part_id], kind) for part_id in part_ids)

    def _usual(self, part: Part, tree: Node, ask: Ask | None) -> Iterable[Mistake]:
        replaced = {mistake.id for mistake in part.mistakes}
        return (m for m in usual_mistakes(tree, ask, self.estimates) if m.id not in replaced)

    def _quantity(self, tree: Node, part: Part) -> Quantity:
        return Quantity(self._resolved(tree), part.place, self.estimates)

    def _resolved(self, tree: Node, to_answers: bool = False) -> Node:
        """The tree with each `part("id")` as that part's key, or as the student's answer to it."""
        if not isinstance(tree, Call) or tree.function != "part":
            return map_children(tree, lambda child: self._resolved(child, to_answers))
        match tree.arguments:
            case (Label(name),) if name in self._quantities:
                return Name(answer_name(name)) if to_answers else self._quantities[name]
            case (Label(name),):
                fix = did_you_mean(name, self._quantities, "Name a part above this one.")
                raise ExerciseError(f"'{name}' is not an earlier part that has a value.", fix)
        raise ExerciseError("part(…) takes the id of an earlier part.", 'Quote it: part("mle").')

    def _steps_before(self, ask: Ask) -> tuple[str, ...]:
        ask = as_step(ask)
        if ask.what not in STAGES:
            return ()
        stage = STAGES[ask.what] + bool(ask.at)
        about = unknowns(ask, self.estimates.model(ask.given))
        return tuple(
            part_id
            for part_id, plan in reversed(self.plans.items())
            if (earlier := plan.ask) is not None
            and is_formula(earlier)
            and STAGES[earlier.what] < stage
            and (earlier.method, earlier.given) == (ask.method, ask.given)
            and set(about) <= set(unknowns(earlier, self.estimates.model(ask.given)))
        )

    def _wording(self, part: Part, ask: Ask) -> tuple[Template, str]:
        """The prompt, and a reminder of the model if an earlier prompt has stated it."""
        if part.prompt is not None:
            return part.prompt, ""
        model = self.estimates.model()
        opening = reminder = ""
        if self._model_stated:
            reminder = likelihood_statement(model)
        elif not self._model_is_an_answer():
            opening, self._model_stated = model_statement(model), True
        text = generated_prompt(ask, model, opening, self._constants(ask))
        return read_template(text, self.exercise.data.names, part.place, MODEL_FUNCTIONS), reminder

    def _model_is_an_answer(self) -> bool:
        """Whether the likelihood is written as the very formula that some part asks for."""
        asks = (part.task for part in self.exercise.parts if isinstance(part.task, Ask))
        asked = any(ask.what is Asked.LIKELIHOOD and not ask.at for ask in asks)
        factors = self.estimates.model().likelihood
        return asked and all(f.index is None and f.observed is None for f in factors)

    def _constants(self, ask: Ask) -> list[str]:
        """The numbers in the prior that belong to its statement, being the same for everyone."""
        model = self.estimates.model()
        in_prior = model.data_names(ask.method) - model.data_names(model.methods[0])
        fixed = {entry.name for entry in self.exercise.data.entries if entry.fixed}
        return sorted(in_prior & fixed - self.exercise.text.shown)


def _prompt_of(part: Part) -> Template:
    """Without a prompt, the question is in the exercise's text, under the part's id."""
    return part.prompt or read_template(f"Give `{part.id}`.", (), part.place)
