"""The worked solution by the method of moments: the equations, their solution, and the numbers."""

from collections.abc import Iterator

from grader.document.passage import Passage, joined, literal
from grader.document.results import Section
from grader.exercise.asks.passages import conditions_text, filled, hat
from grader.exercise.compile.quantity import Dataset
from grader.exercise.solution.recipe import line_text
from grader.inference.estimation.isolation import Isolation
from grader.inference.estimation.solving_steps import witnesses_of
from grader.inference.frequentist.moments import MomentDerivation
from grader.inference.model.model import Method, Model, cached_on_model, compiled
from grader.inference.model.region import region
from grader.inference.model.statement import likelihood_statement
from grader.inference.symbolic.algebra import subtract
from grader.notation.tree import Name


def moment_sections(derivation: MomentDerivation, dataset: Dataset) -> tuple[Section, ...]:
    solved = [filled(f"$${hat(Name(name))} = ◊$$", x) for name, x in derivation.estimators.items()]
    numerically = Passage("The equations are solved numerically.")
    solved = _algebra(derivation.sampling.model, derivation) or solved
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
    if derivation.conditions:
        yield Passage(f"The moments are finite only if {conditions_text(derivation.conditions)}.")


@cached_on_model
def _algebra(model: Model, derivation: MomentDerivation) -> list[Passage]:
    """The steps from one equation to one estimator."""
    if len(model.names) > 1 or len(derivation.population) != 1 or not derivation.solution:
        return []
    (name,), gap = model.names, subtract(derivation.population[0], derivation.sample[0])
    witnesses = witnesses_of(model, derivation, derivation.sampling.samples)
    facts = region(model, Method.MLE).facts
    isolation = Isolation("", gap, Name(name), model.names, {}, facts, witnesses)
    # The equation itself has been given already.
    return [
        Passage(line_text(x, model)) for x in isolation.checked(derivation.estimators[name])[1:]
    ]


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
