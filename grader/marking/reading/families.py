"""The names that students give to families of distributions, and to their parameters."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.notation.characters import GREEK
from grader.notation.patterns import regex

_LATEX = regex(r"\\(?:text[a-z]*|math[a-z]+|operatorname|mbox|rm|cal|hat|left)(?![a-z])")


@dataclass(frozen=True, slots=True)
class FamilyName:
    title: str
    spellings: str
    parameters: Mapping[str, str]  # in order, each with its other spellings
    # A parameter that may be given in another's place: that other, and its formula in x.
    instead: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # The family that this is a case of, and the formulas of its parameters.
    case_of: tuple[str, ...] = ()


_BY_SCALE = {"scale theta": ("rate", "1/x")}
_DF = "nu v k n dof degreesoffreedom"

FAMILY_NAMES = {
    "beta": FamilyName("Beta", "be b", {"a": "alpha shape1 p", "b": "beta shape2 q"}),
    "gamma": FamilyName(
        "Gamma", "ga gam g erlang", {"shape": "alpha a k", "rate": "beta b lambda"}, _BY_SCALE
    ),
    "inverse_gamma": FamilyName(
        "InverseGamma",
        "invgamma invgam igamma ig iga invga invertedgamma",
        {"shape": "alpha a", "scale": "beta b rate"},
    ),
    "normal": FamilyName(
        "Normal",
        "n norm gaussian gauss",
        {"mean": "mu m loc location", "sd": "sigma s std stdev scale standarddeviation"},
        {"variance var v sigma2 s2 sd2": ("sd", "sqrt(x)"), "precision": ("sd", "1/sqrt(x)")},
    ),
    "lognormal": FamilyName(
        "Lognormal",
        "lognorm lnorm logn",
        {"mu": "meanlog", "sigma": "sdlog"},
        {"variance sigma2": ("sigma", "sqrt(x)")},
    ),
    "student_t": FamilyName(
        "t",
        "studentt studentst student",
        {"df": _DF, "location": "loc mu mean", "scale": "sigma s"},
        {"sigma2 s2 scale2": ("scale", "sqrt(x)")},
    ),
    "pareto": FamilyName("Pareto", "pa par", {"minimum": "min xm xmin scale", "shape": "alpha a"}),
    "uniform": FamilyName("Uniform", "u unif", {"low": "min a lower", "high": "max b upper"}),
    "dirichlet": FamilyName("Dirichlet", "dir", {}),
    "exponential": FamilyName(
        "Exponential",
        "exp expon",
        {"rate": "lambda"},
        {"scale theta mean": ("rate", "1/x")},
        ("gamma", "1", "rate"),
    ),
    "chi_squared": FamilyName(
        "ChiSquared", "chi2 chisq chisquare", {"df": _DF}, case_of=("gamma", "df/2", "1/2")
    ),
    "inverse_chi_squared": FamilyName(
        "ScaledInverseChiSquared",
        "invchi2 invchisq invchisquared inversechisquared scaledinvchi2 scaleinvchi2"
        " scaledinvchisq scaledinvchisquared",
        {"df": _DF, "s2": "scale tau2 sigma2"},
        case_of=("inverse_gamma", "df/2", "df*s2/2"),
    ),
    # No posterior is recognised as one of these, but a student may well think so.
    "poisson": FamilyName("Poisson", "pois poi po", {"rate": "lambda mu mean"}),
    "binomial": FamilyName("Binomial", "bin binom", {"n": "size", "p": "prob"}),
    "bernoulli": FamilyName("Bernoulli", "bern ber", {"p": "prob"}),
    "geometric": FamilyName("Geometric", "geom geo", {"p": "prob"}),
    "negative_binomial": FamilyName("NegativeBinomial", "nb negbin nbinom", {"r": "", "p": "prob"}),
    "weibull": FamilyName("Weibull", "", {"shape": "k", "scale": "lambda"}),
    "laplace": FamilyName("Laplace", "", {"location": "mu loc", "scale": "b"}),
    "cauchy": FamilyName(
        "Cauchy",
        "",
        {"location": "loc", "scale": ""},
        case_of=("student_t", "1", "location", "scale"),
    ),
}


def _name_key(typed: str) -> str:
    r"""What is left of `\text{Inv-Gamma}` or `σ²` to compare: `invgamma` and `sigma2`."""
    text = "".join(GREEK.get(letter.lower(), letter) for letter in _LATEX.sub("", typed))
    return re.sub(r"[\s\\{}_^'.,-]", "", text.replace("²", "2")).lower()


def family_named(typed: str) -> str | None:
    word = _name_key(typed)
    for name, family in FAMILY_NAMES.items():
        if word in (family.title.lower(), *family.spellings.split()):
            return name
    return None


def parameter_named(family: FamilyName, typed: str) -> tuple[str, str] | None:
    """The parameter that a keyword sets, and its formula in the value x."""
    word = _name_key(typed)
    own = {f"{name} {others}": (name, "x") for name, others in family.parameters.items()}
    # A posterior's parameters are often marked as such: alpha_n, mu_1.
    words = (word, re.sub(r"(?:n|1|post|star|\*)(2?)$", r"\1", word))
    found = (
        x for w in words for names, x in (own | {**family.instead}).items() if w in names.split()
    )
    return next(found, None)
