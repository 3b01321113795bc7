"""A distribution of a known family, with the values of its arguments."""

from dataclasses import dataclass

from grader.inference.families.family import Family
from grader.inference.model.model import NoEstimate, compiled
from grader.notation.defined.formulas import formula_tree
from grader.notation.evaluate.arithmetic import is_infinite
from grader.notation.problems import NoValueError
from grader.notation.tree import Node
from grader.notation.values import Value, members


def no_integral() -> NoEstimate:
    cause = "The integral over the posterior is infinite or does not settle, so this has no value."
    return NoEstimate(cause, "Use more data, or another prior.")


@dataclass(frozen=True, slots=True)
class NamedLaw:
    family: Family
    arguments: tuple[Value, ...]
    formulas: tuple[Node, ...] = ()  # of the arguments, in the data

    def value(self, text: str, x: Value = 0) -> Value:
        """One of the family's formulas."""
        named = dict(zip(self.family.arguments, self.arguments, strict=True))
        return compiled(formula_tree(text))({**named, "x": x})

    def moment(self, text: str) -> Value:
        if not text:
            raise NoEstimate(f"A {self.family.name} distribution has no such single value.")
        value = self.value(text)
        if any(not isinstance(x, str | tuple | dict) and is_infinite(x) for x in members(value)):
            raise no_integral()
        return value

    def supports(self, x: Value) -> bool:
        return all(self.value(text, x) for text in self.family.support)

    @property
    def is_proper(self) -> bool:
        try:
            return all(all(members(self.value(text))) for text in self.family.requires)
        except NoValueError:
            return False

    @property
    def answer(self) -> tuple[Value, ...]:
        """As the kind `distribution` holds it."""
        return (self.family.name, *(x for each in self.arguments for x in members(each)))
