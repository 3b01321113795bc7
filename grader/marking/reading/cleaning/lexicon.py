"""Words that are known not to change a value, and words that are known to be able to."""

import re

from grader.notation.functions import CONSTANTS, SPELLINGS
from grader.notation.parse.numerals import NUMBER_WORDS, PARTS, SCALES
from grader.notation.parse.spoken import SUMMARIES
from grader.notation.patterns import regex

HEDGES = "approx approximately about around roughly nearly circa ca exactly precisely just only"
# These may stand straight before a formula, as in `I get D/N`.
LEADING = f"""{HEDGES} the get got find found think gives return answer ans mle estimator formula
    proportion"""
_HARMLESS = f"""{LEADING} exact approximate rounded ish simplified simply again i we my our it its
    a an this that these there they them their which is are was has have of for in on at by to from
    with using via as and each all both every per here be would should will can result final value
    number total count counting altogether overall calculator calculation calculated computed
    numerically worked work working hand trial method rule step iteration code output computer
    spreadsheet graph table python numpy scipy excel desmos wolfram optim optimize uniroot solver
    symmetry definition estimate ml map maximum minimum likelihood posterior prior probability
    chance proportion fraction decimal share frequency relative sample data datum observation mean
    average variance standard deviation sd slope gradient intercept coefficient rate mode point
    ratio parameter model line fit fitted predicted prediction expected score derivative density
    distribution respectively order unit time case outcome event success failure trial impossible
    certain biased unbiased smoothed normalised normalized unnormalised unnormalized constant whole
    integer given question part sheet hope guess sure probably maybe statistic must those who"""
# These may describe a value that has been given, but before one they would pick it out.
_AFTERWARDS = """largest longest biggest highest smallest shortest lowest best including observed
    undefined ones see"""
# Between two nouns in brackets, these only describe the value: `D/N (heads over tosses)`.
JOINING = ("plus", "minus", "over", "times", "divided", "out")
_VALUE_CHANGING = """not no never nor neither none nothing without except unless but or if else
    otherwise wrong false incorrect minus negative negated plus over divided multiplied twice double
    triple thrice halved squared cubed cubic root power exponent exponential inverse inverted
    reciprocal reversed complement opposite factorial dozen grand percent percentage cent mille ppm
    odds less more than least most under above below between beyond before after greater smaller
    larger higher lower fewer exceed up down within off out against extra too cannot recurring
    repeating infinite hundredth thousandth millionth trillion twenty thirty forty fifty logarithm
    logged antilog absolute magnitude modulus exponentiated quadruple tenfold quotient remainder
    subtracted transposed flipped swapped right correct"""
# Names of functions that are also what a value may be called.
ALSO_NOUNS = frozenset({"mean", "average", "length", "median", "range", "sd", "product"})
# These may say what a value is, or what is still to be done to it.
_OPERATIONS = f"{' '.join(SUMMARIES)} variance deviation sd range mode difference spread added"
_DATA = """data datum value observation observed sample measurement reading one number point seen
    count time"""
_IRREGULAR = {"people": "person", "children": "child", "mice": "mouse", "dice": "die"}
_ENDINGS = [
    regex(ending)
    for ending in (r"(?<=...)(?:(?<!s)s|ed|ing)$", r"(?<=...)(?:i?e|[iy])$|(?<=([gmnpt]))\1$")
]


def stem(word: str) -> str:
    """What the forms of a word share: `tosses` and `tossed` are `toss`."""
    word = word.lower().removesuffix("'s")
    word = _IRREGULAR.get(word, word)
    for ending in _ENDINGS:
        word = ending.sub("", word)
    return word


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


HARMLESS, AFTERWARDS = _stems(_HARMLESS), frozenset(_AFTERWARDS.split())
DATA_NOUNS, _OPERATION_STEMS = _stems(_DATA), _stems(_OPERATIONS)
_METHOD = regex(r"(?i)\bmax(?:imum)?[ -](?:likelihood|a posteriori)")
_VALUE_CHANGING_STEMS = _stems(" ".join([_VALUE_CHANGING, *NUMBER_WORDS, *PARTS, *SCALES]))


def can_change_value(word: str) -> bool:
    word = word.lower()
    is_function = word in CONSTANTS or (word in SPELLINGS and word not in ALSO_NOUNS)
    return (
        is_function
        or stem(word) in _VALUE_CHANGING_STEMS
        or word == "times"
        or word.endswith("n't")
    )


def operations_in(text: str) -> list[str]:
    """Its words such as `largest`, `total` and `averaged`."""
    words = re.findall(r"[A-Za-z]{2,}", _METHOD.sub(" ", text))
    return [word for word in words if stem(word) in _OPERATION_STEMS]
