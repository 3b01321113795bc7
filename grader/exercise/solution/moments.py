"""The worked recipe of the method of moments: the equations, their solution, and the numbers."""

from collections.abc import Iterator

from grader.document.passage import Passage, joined, literal
from grader.document.results import Section
from grader.exercise.asks.frequentist.working import filled, hat
from grader.exercise.compile.quantity import Dataset
from grader.inference.frequentist.moments import MomentDerivation
from grader.inference.model.model import compiled
from grader.inference.model.statement import likelihood_statement
from grader.notation.tree import Name


def moment_sections(derivation: MomentDerivation, dataset: Dataset) -> tuple[Section, ...]:
    solved = [filled(f"$${hat(Name(name))} = ◊$$", x) for name, x in derivation.estimators.items()]
    numerically = Passage(f"{derivation.note} So they are solved numerically.")
    return (
        Section("Match the moments", joined(_equations(derivation))),
        Section("Solve", joined(solved) if solved else numerically),
        Section("Put in the numbers", joined(_numbers(derivation, dataset))),
    )


def _equations(derivation: MomentDerivation) -> Iterator[Passage]:
    yield Passage(
        f"{likelihood_statement(derivation.sampling.model)} Take the lowest moments that fix the"
        " parameters, and set the sample's equal to the model's."
    )
    for k, moment in enumerate(derivation.sample):
        if derivation.population:
            yield filled("$$◊ = ◊$$", moment, derivation.population[k])
        else:
            yield filled(r"$$◊ = \operatorname{E}[◊]$$", moment, moment)


def _numbers(derivation: MomentDerivation, dataset: Dataset) -> Iterator[Passage]:
    model = derivation.sampling.model
    fit = dataset.fit(model, derivation)
    if fit.problem:
        yield literal(fit.problem)
        return
    for moment in derivation.sample:
        yield filled(r"$$◊ \approx ◊$$", moment, compiled(moment)(fit.values))
    for name in map(Name, model.names):
        yield filled(rf"$${hat(name)} \approx ◊$$", fit.estimate(name))
