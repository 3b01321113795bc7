"""Every family by name, and the distribution that a call such as `normal(0, 1)` names."""

from grader.errors import ExerciseError, did_you_mean
from grader.inference.families.categorical import CHOICE, MULTINOMIAL
from grader.inference.families.dirichlet import DIRICHLET
from grader.inference.families.family import Distribution
from grader.inference.families.multivariate import MULTIVARIATE_NORMAL
from grader.inference.families.scalar import CONTINUOUS, DISCRETE
from grader.notation.defined.formulas import formula_tree
from grader.notation.edit import number, substitute
from grader.notation.tree import Call, Name

FAMILIES = {
    family.name: family
    for family in (*DISCRETE, MULTINOMIAL, CHOICE, *CONTINUOUS, DIRICHLET, MULTIVARIATE_NORMAL)
}


def bind(call: Call) -> Distribution:
    """The distribution that a call such as `normal(0, variance=v)` names."""
    if call.function not in FAMILIES:
        fix = did_you_mean(call.function, FAMILIES, f"Use one of: {', '.join(FAMILIES)}.")
        raise ExerciseError(f"'{call.function}' is not a known distribution.", fix)
    family = FAMILIES[call.function]
    usage = f"Write {family.name}({', '.join(family.arguments)})."
    if len(call.arguments) > len(family.arguments):
        raise ExerciseError(f"'{family.name}' is given too many arguments.", usage)
    given = dict(zip(family.arguments, call.arguments, strict=False))
    for keyword, value in call.keywords:
        name, formula = family.alternatives.get(keyword, (keyword, ""))
        if name not in family.arguments:
            fix = did_you_mean(keyword, (*family.arguments, *family.alternatives), usage)
            raise ExerciseError(f"'{family.name}' has no argument '{keyword}'.", fix)
        if name in given:
            raise ExerciseError(f"'{family.name}' is given its {name} twice.", usage)
        tree = formula_tree(formula) if formula else Name(keyword)
        given[name] = substitute(tree, {keyword: value})
    given = {name: number(value) for name, value in family.defaults.items()} | given
    if missing := [name for name in family.arguments if name not in (*given, *family.optional)]:
        raise ExerciseError(f"'{family.name}' needs its argument '{missing[0]}'.", usage)
    return Distribution(family, tuple(given[name] for name in family.arguments if name in given))
