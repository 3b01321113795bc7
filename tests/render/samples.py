"""Documents made by hand, so that rendering is tested apart from drawing and marking."""

from grader.document.passage import DataTable, Maths, Passage, Plot, Series, literal, slot
from grader.document.results import Outcome, PartResult, PartSolution, Section, WorkedSolution
from grader.document.sheet import Sheet, SheetPart
from grader.marking.marker import mark
from grader.marking.question import Question
from grader.marking.shape import Shape
from grader.marking.symbols import read_symbols
from grader.notation.parse.reader import read_formula
from grader.render.documents import Cover, Feedback, MarkedExercise, Paper

MARKUP = r"""<img src=x onerror="alert(1)"> &amp; *a* $x$ \input{a} #read("a") ]] " {{ 7*7 }}"""
SHEET = "0123abcd/week1/007/89abcdef"
COVER = Cover(
    "Sample course", "week1", "007", "Sample Student", "1 Feb 2027 17:00 GMT", sheet=SHEET
)
LENGTHS = tuple(float(x) for x in range(20, 44))
WEIGHTS = tuple(12 * x + 15 * (x % 3 - 1) for x in LENGTHS)
TABLE = DataTable(
    ("length (cm)", "weight (g)"),
    tuple((f"{x:g}", f"{y:g}") for x, y in zip(LENGTHS, WEIGHTS, strict=True)),
)
PLOT = Plot(
    (
        Series("points", LENGTHS, WEIGHTS, label="fish"),
        Series("line", (20, 43), (240, 516), label="fitted line"),
        Series("band", (20, 43), (210, 486), (270, 546), label="± σ"),
    ),
    "length (cm)",
    "weight (g)",
    "Weight rises by about 12 g a centimetre.",
)


def maths(text):
    return Maths(read_formula(text))


def sheet(name="fish", word="trout"):
    text = Passage(
        f"You caught $N = {slot(0)}$ *{slot(1)}*. Take $$y_i = b x_i + \\varepsilon_i.$$\n\n"
        f"{slot(2)}\n\n{slot(3)}",
        ("24", word, TABLE, PLOT),
    )
    guide = Passage("Give three significant figures.")
    letters = ("A", "B", "C")
    options = tuple(map(literal, ("cod", word, "bass")))
    parts = (
        SheetPart("formula", Passage(r"Find $\hat b$."), guide, 2, Shape("expression")),
        SheetPart("slope", Passage("Work it out."), guide, 1, Shape("number", unit="g/cm")),
        SheetPart("one", literal(word), guide, 1, Shape("choice", labels=letters), options),
        SheetPart(
            "several",
            Passage("Which are fish?"),
            guide,
            0.5,
            Shape("choice", labels=letters, several=True),
            options,
        ),
    )
    return Sheet(name, f"Weighing {word}", text, parts)


def solution(word="trout"):
    estimator = maths("sum(x_i*y_i)/sum(x_i^2)")
    step = Passage(f"$$\\hat b = {slot(0)} = {slot(1)}$$\n\n{slot(2)}", (estimator, "11.987", PLOT))
    parts = (
        PartSolution("formula", literal(estimator), (Passage("Set the derivative to $0$."),)),
        PartSolution("slope", literal("11.987"), working=literal(word)),
        PartSolution("one", literal("B")),
        PartSolution("several", literal("A, B, C")),
    )
    return WorkedSolution((Section(f"Solve for {word}", step),), parts)


def result(part, typed, outcome, score=0, **fields):
    symbols = read_symbols({"N": {"integer": True, "min": 5150, "max": 5150}, "x": {}, "y": {}})
    marked = mark(Question(Shape("expression", symbols), read_formula("N*x")), typed)
    return PartResult(part, typed, outcome, score, 1, marked, "Look at the denominator.", **fields)


def feedback(released, word="trout"):
    results = (
        result("formula", "y/x", Outcome.INCORRECT, released_message="Square it."),
        result("slope", "12.1", Outcome.FOLLOWS, 0.5),
        PartResult("one", word, Outcome.INVALID, 0, 1, None, f"'{word}' is not a letter."),
        PartResult("several", "", Outcome.BLANK, 0, 1, None, ""),
    )
    notes = {"slope": f"Remarked: {word}"}
    marked = MarkedExercise(sheet(word=word), results, solution(word) if released else None, notes)
    return Feedback(COVER, 0.5, 4, (marked,), (f"Received with {word}",))


def paper(word="trout", cover=COVER):
    return Paper(cover, (sheet("fish", word), sheet("more-fish", word)))
