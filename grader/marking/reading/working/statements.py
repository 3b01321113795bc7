"""What a line of working says, and how that is shown to its writer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum

from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Name, Node


class Role(Enum):
    """What a label, or the words before a formula, say that it is."""

    NONE = ""
    NAMED = "named"  # by a name of the student's own, such as S or f(θ)
    LIKELIHOOD = "likelihood"
    LOGARITHM = "logarithm"
    LAGRANGIAN = "Lagrangian"
    SLOPE = "derivative"
    CURVATURE = "second derivative"
    ESTIMATE = "estimator"


@dataclass(frozen=True, slots=True)
class ChainLink:
    """One formula of a chain."""

    readings: tuple[Node, ...]  # usually one
    by: Node | None = None  # it is d/d`by` of the formula

    def shown(self, write: Callable[[Node], str], operator: str, either: str) -> str:
        formulas = either.join(map(write, self.readings))
        return operator.format(write(self.by), formulas) if self.by else formulas


@dataclass(frozen=True, slots=True)
class Statement:
    """A formula, or a chain of them with `=` between."""

    links: tuple[ChainLink, ...]
    role: Role = Role.NONE
    name: str = ""  # if the role is NAMED
    by: Node | None = None  # what a derivative is with respect to, if its label says
    bound: str = ""  # the inequality that it ends in, such as "< 0"
    is_scaled: bool = False  # by ∝, or by a label such as l/N
    is_negated: bool = False  # the label or the words speak of minimising
    is_mention: bool = False  # inside a sentence, as in "multiply by 1 - θ"
    has_words: bool = False  # next to it, as in "if D = 0"
    is_remark: bool = False  # about another case, as in "the MLE would be D/N"
    is_alternative: bool = False  # one of several, with "or" or ±
    is_guessed: bool = False  # its label only hints at its role
    hint: Role = Role.NONE  # what the words before it call it, if it has no label

    @property
    def _label(self) -> str:
        return self.name if self.role is Role.NAMED else self.role.value

    @property
    def plain(self) -> str:
        label = f"d/d({plain(self.by)})" if self.by else self._label
        links = [link.shown(plain, "d/d({}) [{}]", " or ") for link in self.links]
        chain = (" ∝ " if self.is_scaled else " = ").join([*filter(None, [label]), *links])
        return f"{chain} {self.bound}".strip()

    @property
    def latex(self) -> str:
        label = self._label and rf"\text{{{self._label}}}"
        if self.role is Role.NAMED:
            label = latex(Name(self.name))
        elif self.by:
            label = rf"\frac{{\partial}}{{\partial {latex(self.by)}}}"
        operator = r"\frac{{\partial}}{{\partial {}}}\left[{}\right]"
        links = [link.shown(latex, operator, r"\text{ or }") for link in self.links]
        sign = r" \propto " if self.is_scaled else " = "
        return f"{sign.join([*filter(None, [label]), *links])} {self.bound}".strip()


@dataclass(frozen=True, slots=True)
class WorkingLine:
    number: int  # counted from the first line of the answer
    text: str
    statements: tuple[Statement, ...] = ()
    problem: str = ""  # why some of it cannot be read
    # Its words settle which of several roots is meant.
    chooses: bool = field(default=False, repr=False)

    def rewritten(self, change: Callable[[Node], Node]) -> "WorkingLine":
        """The line with each of its formulas changed."""

        def links(statement: Statement) -> tuple[ChainLink, ...]:
            return tuple(ChainLink(tuple(map(change, x.readings)), x.by) for x in statement.links)

        return replace(self, statements=tuple(replace(x, links=links(x)) for x in self.statements))

    @property
    def plain(self) -> str:
        read = "; ".join(statement.plain for statement in self.statements)
        return read or ("cannot be read" if self.problem else "no formula")

    @property
    def latex(self) -> str:
        return r";\quad ".join(statement.latex for statement in self.statements)
