"""The steps for probabilities that a model names one by one, alone or in groups.

The log-likelihood is then a sum of terms `count * ln(share)`, and each share is estimated by its
count over the total, even where the entries inside a share cannot be told apart.
"""

from collections.abc import Sequence
from contextlib import suppress

from grader.errors import GraderError
from grader.inference.estimation.derivation import Derivation
from grader.inference.estimation.fitting import Fitter
from grader.inference.estimation.isolation import Line
from grader.inference.model.formulas import log_likelihood, multipliers
from grader.inference.model.model import Data, Model
from grader.inference.optimise.objective import real
from grader.inference.symbolic.algebra import (
    ONE,
    add,
    depends,
    divide,
    multiply,
    negate,
    terms,
)
from grader.inference.symbolic.rearranging import collected
from grader.marking.shape import Symbol
from grader.notation.edit import call, numeric
from grader.notation.figures import to_float
from grader.notation.print.latex import latex
from grader.notation.tree import Call, Entry, Name, Node


def by_shares(
    model: Model, derivation: Derivation, samples: Sequence[Data]
) -> tuple[tuple[Line, ...], dict[Node, Node]] | None:
    """The lines, and each share's formula; None unless the whole model is of this form."""
    log = log_likelihood(model, derivation.method)
    lines: list[Line] = []
    formulas: dict[Node, Node] = {}
    for parameter in model.parameters:
        counts = _counts(log, parameter)
        if not counts or any(depends(count, model.names) for count in counts.values()):
            return None
        total, whole = parameter.total or ONE, add(*counts.values())
        own = {share: divide(multiply(total, count), whole) for share, count in counts.items()}
        results = tuple(call("=", share, formula) for share, formula in own.items())
        name = parameter.name
        if lines:
            lines.append(Line(f"In the same way for ${latex(Name(name))}$,", results, name, True))
        else:
            multiplier = Name(multipliers(model)[name])
            each = (call("=", x, negate(divide(n, multiplier))) for x, n in counts.items())
            fixed = call("=", multiplier, negate(divide(whole, total)))
            lines += [
                Line("Set each derivative to zero, and rearrange:", tuple(each), name),
                Line(f"These must add up to ${latex(total)}$, so", (fixed,), name),
                Line("Put the multiplier back in:", results, name, is_result=True),
            ]
        formulas |= own
    return (tuple(lines), formulas) if _agree(model, derivation, formulas, samples) else None


def _counts(log: Node, parameter: Symbol) -> dict[Node, Node]:
    """The count of each share, if every entry is in just one share."""
    if parameter.total is None or parameter.length is None:
        return {}
    counts: dict[Node, Node] = {}
    for varying, count in collected(log, parameter.name).items():
        match varying:
            case Call("ln", (share,)):
                counts[share] = count
            case _ if varying != ONE:
                return {}
    entries = [entry for share in counts for entry in terms(share)]
    every = {Entry(parameter.name, k + 1) for k in range(len(entries))}
    return counts if set(entries) == every and numeric(parameter.length) == len(entries) else {}


def _agree(
    model: Model, derivation: Derivation, formulas: dict[Node, Node], samples: Sequence[Data]
) -> bool:
    gaps: list[float] = []
    for data in samples:
        with suppress(GraderError):
            fit = Fitter(data).fit(model, derivation)
            differences = (call("-", share, formula) for share, formula in formulas.items())
            gaps += [abs(to_float(real(fit.estimate(call("+", x, ONE)))) - 1) for x in differences]
    return bool(gaps) and max(gaps) < 1e-6
